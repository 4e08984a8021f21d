import type { Clock } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';
import { TIMING } from './protocol.ts';
import { Rejected } from './rejection.ts';

/**
 * Calls `beat` again and again, without waiting for a call that hangs on the network. Returns a function that stops
 * this. Any failure but a rejection is left to the next beat.
 */
export function startHeartbeat(
  { clock, logger }: { clock: Clock; logger: Logger },
  beat: () => Promise<void>,
  onRejected: (error: Rejected) => void,
): () => void {
  let cancel = clock.after(0, beatAndRepeat);

  function beatAndRepeat(): void {
    cancel = clock.after(TIMING.beat, beatAndRepeat);
    beat().catch((err) => (err instanceof Rejected ? onRejected(err) : logger.warn({ err }, 'missed a heartbeat')));
  }
  return () => cancel();
}
