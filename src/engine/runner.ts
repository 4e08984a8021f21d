import { problemOf } from '../core/errors.ts';
import type { Event, Receipt } from '../core/events.ts';
import { backOff, SECOND } from '../core/limits.ts';
import type { DescribeError, Handlers, JobContext, Submit } from '../core/ports.ts';
import { failureOf, type Job } from '../core/subjects.ts';
import { IGNORED } from '../core/transaction.ts';
import { type Clock, sleep } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';

export interface Runner {
  /** Starts the jobs that are new, stops those that are gone, and tells the rest what has changed. */
  reconcile(jobs: Job[]): void;
  /** Settles when every handler that has been started has returned. */
  idle(): Promise<void>;
}

interface Entry {
  job: Job;
  controller: AbortController;
  listeners: ((job: Job) => void)[];
  /** Set while the job waits for its time. */
  cancelTimer?: () => void;
}

interface Dependencies {
  handlers: Handlers;
  submit: Submit;
  clock: Clock;
  logger: Logger;
  describeError: DescribeError;
}

/** Shared, because nearly every event ends a job and a new error costs a stack trace. */
const NOT_CALLED_FOR = new DOMException('The job is no longer called for', 'AbortError');

export function createRunner(dependencies: Dependencies): Runner {
  const { clock } = dependencies;
  const entries = new Map<string, Entry>();
  /** The last job to have entered each queue. */
  const queues = new Map<string, Promise<void>>();

  function launch(entry: Entry): void {
    entry.cancelTimer = undefined;
    const queue = entry.job.queue ?? entry.job.id;
    const done = (queues.get(queue) ?? Promise.resolve())
      .then(() => perform(dependencies, entry))
      .finally(() => queues.get(queue) === done && queues.delete(queue));
    queues.set(queue, done);
  }

  function launchWhenDue(entry: Entry): void {
    entry.cancelTimer?.();
    const delay = (entry.job.at ?? 0) - clock.now();
    if (delay > 0) entry.cancelTimer = clock.after(delay, () => launchWhenDue(entry));
    else launch(entry);
  }

  function update(entry: Entry, job: Job): void {
    const previous = entry.job;
    entry.job = job;
    if (entry.cancelTimer && job.at !== previous.at) launchWhenDue(entry);
    if (entry.listeners.length > 0 && differs(previous, job)) for (const listener of entry.listeners) listener(job);
  }

  return {
    reconcile(jobs) {
      const wanted = new Set(jobs.map(({ id }) => id));
      for (const [id, entry] of entries) {
        if (wanted.has(id)) continue;
        entries.delete(id);
        entry.cancelTimer?.();
        entry.controller.abort(NOT_CALLED_FOR);
      }
      for (const job of jobs) {
        const known = entries.get(job.id);
        const entry = known ?? { job, controller: new AbortController(), listeners: [] };
        entries.set(job.id, entry);
        if (known) update(entry, job);
        else launchWhenDue(entry);
      }
    },
    idle: async () => void (await Promise.all(queues.values())),
  };
}

/** A job is done when the state no longer calls for it. Until then, it is tried again. */
async function perform({ handlers, submit, clock, logger, describeError }: Dependencies, entry: Entry): Promise<void> {
  const { signal } = entry.controller;
  const context: JobContext = {
    signal,
    current: () => entry.job,
    onChange: (listener) => entry.listeners.push(listener),
    async submit(event: Event): Promise<Receipt> {
      for (;;) {
        try {
          return await submit(event);
        } catch (error) {
          if (!problemOf(error, 'not-stored')) throw error;
          await sleep(clock, SECOND, signal);
          if (signal.aborted) return IGNORED;
        }
      }
    },
  };
  const report = (error: unknown): void => logger.warn({ err: error, job: entry.job.id }, `${entry.job.kind} failed`);

  for (let failures = 1; !signal.aborted; failures++) {
    const { job } = entry;
    try {
      if (job.kind === 'timer') await context.submit(job.event);
      else await (handlers[job.kind] as (job: Job, context: JobContext) => Promise<void>)(job, context);
    } catch (error) {
      if (signal.aborted) return;
      report(error);
      const failure = failureOf(entry.job, describeError(error, ('team' in job && job.team?.language) || 'en'));
      if (failure) await context.submit(failure).catch(report);
    }
    entry.listeners = [];
    await sleep(clock, backOff(failures), signal);
  }
}

/** A job's fields are immutable records, so identity tells whether they changed. */
function differs(a: Job, b: Job): boolean {
  return Object.entries(a).some(([key, value]) => value !== b[key as keyof Job]);
}
