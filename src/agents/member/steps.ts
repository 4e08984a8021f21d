import { headline } from '../../core/parse-input.ts';
import type { Clock } from '../../system/clock.ts';
import type { RunChannel } from './run-channel.ts';

const STEP_LENGTH = 120;
const DELAY_MS = 200;

/** A step is only for show, so it is stored once its call is under way, and not at all if another has followed. */
export function createStepReporter(
  channel: RunChannel,
  clock: Clock,
  onError: (error: unknown) => void,
): (step: string) => void {
  let latest: string | undefined;

  function report(): void {
    channel.submit({ type: 'stepped', step: headline(latest ?? '', STEP_LENGTH) }).catch(onError);
    latest = undefined;
  }
  return (step) => {
    if (latest === undefined) clock.after(DELAY_MS, report);
    latest = step;
  };
}
