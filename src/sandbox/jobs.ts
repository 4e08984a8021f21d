import { isDeepStrictEqual } from 'node:util';

const POLL_MS = 1000;

/** A command that has returned, and of which something still runs. */
export interface BackgroundJob {
  id: number;
  command: string;
  outputFile?: string;
}

/** Follows which commands have left processes behind. No event tells of a daemon's end, so it polls while any lives. */
export class JobList {
  readonly #livingCommands: () => Promise<Set<number>>;
  readonly #candidates = new Map<number, BackgroundJob>();
  readonly #listeners: ((jobs: BackgroundJob[]) => void)[] = [];
  #reported: BackgroundJob[] = [];
  #looks: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  constructor(livingCommands: () => Promise<Set<number>>) {
    this.#livingCommands = livingCommands;
  }

  add(job: BackgroundJob): void {
    this.#candidates.set(job.id, job);
    this.lookSoon();
  }

  /** Before a new command starts, so that it is not taken for the origin of what the last one left. */
  async lookAtNew(): Promise<void> {
    if (this.#candidates.values().some((job) => !this.#reported.includes(job))) await this.look();
  }

  onChange(listener: (jobs: BackgroundJob[]) => void): void {
    this.#listeners.push(listener);
  }

  /** A look reads every process, so a command's result does not wait for it. */
  lookSoon(delayMs: number = 0): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.look(), delayMs).unref();
  }

  look(): Promise<BackgroundJob[]> {
    const look = this.#looks.then(() => this.#update());
    this.#looks = look.catch(() => {});
    return look;
  }

  async #update(): Promise<BackgroundJob[]> {
    const candidates = [...this.#candidates.values()];
    let living = candidates.length > 0 ? await this.#livingCommands() : new Set();
    // A daemon that forks and exits during one look is missed by it.
    if (candidates.some(({ id }) => !living.has(id))) living = living.union(await this.#livingCommands());
    for (const { id } of candidates) if (!living.has(id)) this.#candidates.delete(id);

    const jobs = candidates.filter(({ id }) => living.has(id));
    if (this.#candidates.size > 0) this.lookSoon(this.#candidates.size > jobs.length ? 0 : POLL_MS);
    if (!isDeepStrictEqual(jobs, this.#reported)) {
      this.#reported = jobs;
      for (const listener of this.#listeners) listener(jobs);
    }
    return jobs;
  }
}
