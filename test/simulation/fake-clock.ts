import type { Clock } from '../../src/system/clock.ts';

/** Late in the local evening, so that a few hours' wait crosses midnight. */
export const EVENING = new Date(2030, 0, 15, 22).getTime();

export class FakeClock implements Clock {
  #time: number;
  readonly #timers = new Set<{ at: number; callback: () => void }>();

  constructor(time = EVENING) {
    this.#time = time;
  }

  now(): number {
    return this.#time;
  }

  after(ms: number, callback: () => void): () => void {
    const timer = { at: this.#time + ms, callback };
    this.#timers.add(timer);
    return () => void this.#timers.delete(timer);
  }

  /** Jumps, as a laptop does when it wakes: all that has come due fires at the new time. */
  advance(ms: number): void {
    this.#time += ms;
    const due = [...this.#timers].filter(({ at }) => at <= this.#time).sort((a, b) => a.at - b.at);
    for (const timer of due) if (this.#timers.delete(timer)) timer.callback();
  }

  /** Infinite if no timer is set. */
  untilNextTimer(): number {
    return Math.min(...[...this.#timers].map(({ at }) => at - this.#time));
  }
}
