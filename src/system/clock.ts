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

export interface Clock {
  now(): number;
  /** Returns a function that cancels the call. */
  after(ms: number, callback: () => void): () => void;
}

/** Resolves when the time is up or the signal aborts, whichever is first. */
export function sleep(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const cancel = clock.after(ms, wake);
    signal.addEventListener('abort', wake);

    function wake(): void {
      cancel();
      signal.removeEventListener('abort', wake);
      resolve();
    }
  });
}
