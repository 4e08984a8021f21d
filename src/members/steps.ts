import type { Clock } from '../team/ports.ts';
import { headline } from '../team/typed.ts';
import type { Line } from './line.ts';

const STEP_LENGTH = 120;
const DELAY_MS = 200;

/** A step is only for show, so it is stored once its call is under way, and not at all if another has followed. */
export function createStepReporter(
  line: Line,
  clock: Clock,
  onError: (error: unknown) => void,
): (step: string) => void {
  let latest: string | undefined;

  function report(): void {
    line.submit({ type: 'stepped', step: headline(latest ?? '', STEP_LENGTH) }).catch(onError);
    latest = undefined;
  }
  return (step) => {
    if (latest === undefined) clock.after(DELAY_MS, report);
    latest = step;
  };
}
