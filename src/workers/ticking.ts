import type { Clock } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';
import { TIMING } from './protocol.ts';
import { Rejected } from './rejection.ts';

/**
 * Calls `tick` again and again, without waiting for a call that hangs on the network. Returns a function that stops
 * this. Any failure but a rejection is left to the next tick.
 */
export function startTicking(
  { clock, logger }: { clock: Clock; logger: Logger },
  tick: () => Promise<void>,
  onRejected: (error: Rejected) => void,
): () => void {
  let cancel = clock.after(0, tickAndRepeat);

  function tickAndRepeat(): void {
    cancel = clock.after(TIMING.tick, tickAndRepeat);
    tick().catch((err) =>
      err instanceof Rejected ? onRejected(err) : logger.warn({ err }, 'could not use the queue'),
    );
  }
  return () => cancel();
}
