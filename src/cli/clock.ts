import type { Clock } from '../team/ports.ts';

/** Timers stand still while a laptop sleeps and overflow after 25 days, so a long wait looks at the time in steps. */
const LONGEST_STEP_MS = 60_000;

export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, callback) {
    const dueAt = Date.now() + ms;
    let timer: NodeJS.Timeout;
    function wait(): void {
      const step = Math.min(Math.max(dueAt - Date.now(), 0), LONGEST_STEP_MS);
      timer = setTimeout(() => (Date.now() < dueAt ? wait() : callback()), step);
    }
    wait();
    return () => clearTimeout(timer);
  },
};
