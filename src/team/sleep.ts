import type { Clock } from './ports.ts';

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
