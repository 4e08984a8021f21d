import type { Event, Receipt } from '../../../src/core/events.ts';
import type { Job } from '../../../src/core/subjects.ts';
import type { Edit } from '../memory-store.ts';

/** A promise, checked from outside: by what is stored, what jobs are told and what Discord shows. */
export interface Invariant {
  /** `cause` is set if the commit is that of an event from Discord's side. */
  committed?(edits: Edit[], cause: Event | undefined): void;
  /** With no `answer`, the bot died first. */
  told?(event: Event, answer: Receipt | Error | undefined, wasStored: boolean): void;
  jobStarted?(job: Job): void;
  /** By a job that is still called for. */
  submitting?(job: Job, event: Event): void;
  answered?(event: Event, receipt: Receipt, wasStale: boolean): void;
  threw?(error: unknown): void;
  /** After each step. */
  settled?(): void;
  /** When no job has anything left to do, and only the user or time can move things on. */
  atRest?(): void;
  /** At the end, when all is finished. */
  drained?(): void;
}

export function ensure(holds: unknown, promise: string, evidence: () => unknown): asserts holds {
  if (!holds) throw new Error(`Broken: ${promise}\n${JSON.stringify(evidence())}`);
}

export class Counter {
  readonly #counts = new Map<string, number>();

  add(key: string, amount = 1): number {
    const count = (this.#counts.get(key) ?? 0) + amount;
    this.#counts.set(key, count);
    return count;
  }

  /** False if there is none left to take. */
  take(key: string): boolean {
    return (this.#counts.get(key) ?? 0) > 0 && this.add(key, -1) >= 0;
  }

  remaining(): string[] {
    return [...this.#counts].flatMap(([key, count]) => (count > 0 ? key : []));
  }
}
