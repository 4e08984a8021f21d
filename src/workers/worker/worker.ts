import type { Event, Receipt } from '../../core/events.ts';
import type { AskBot, RunRemoteJob } from '../../core/machines/ports.ts';
import type { DescribeError, JobContext, MemberLogs } from '../../core/ports.ts';
import type { Job } from '../../core/subjects.ts';
import type { Team } from '../../core/teams/record.ts';
import { IGNORED } from '../../core/transaction.ts';
import { type Order, taskOf } from '../protocol.ts';
import { Connection, type ConnectionDeps, unlessCutOff } from './connection.ts';
import { createCourier } from './parcels.ts';

export interface WorkerDeps extends ConnectionDeps {
  /** The folder for files that are on their way. */
  parcels: string;
  mask(text: string): string;
  describeError: DescribeError;
}

interface Run {
  job: Job;
  controller: AbortController;
  listeners: ((job: Job) => void)[];
}

/** Runs the jobs that the bot sends, and stands in for the engine to their handlers. It decides and retries nothing. */
export class Worker implements AsyncDisposable {
  /** Rejects if the queue or the bot refuses this worker. */
  readonly failed: Promise<never>;
  readonly #deps: WorkerDeps;
  readonly #connection: Connection;
  readonly #askFor: (run: string) => AskBot;
  readonly #runs = new Map<string, Run>();
  /** The last job to have entered each queue. The bot's own count ends when it restarts or stops waiting. */
  readonly #queues = new Map<string, Promise<void>>();
  #charges = 0;

  constructor(deps: WorkerDeps) {
    this.#deps = deps;
    this.#connection = new Connection(deps);
    this.#askFor = createCourier(this.#connection, deps.parcels);
    this.failed = this.#connection.failed;
  }

  /** Throws `Rejected`. */
  open(runJob: RunRemoteJob): Promise<void> {
    return this.#connection.open((order, lease) => {
      if (order.type === 'start') this.#start(order, lease, runJob);
      else if (order.type === 'abort') this.#runs.get(order.run)?.controller.abort();
      else this.#update(order);
    });
  }

  readonly logs: Pick<MemberLogs, 'write'> = {
    // Masked here, since the bot does not know this machine's secrets.
    write: (team, member, text) => this.#connection.send({ type: 'log', team, member, text: this.#deps.mask(text) }),
  };

  /** For an event that is about a task, and not about one of its jobs. */
  record(task: string, given: Event): Promise<Receipt> {
    const event =
      given.type === 'spent' ? { ...given, charge: { boot: this.#deps.self.boot, serial: ++this.#charges } } : given;
    const call = this.#connection.call<Receipt>({ kind: 'record', task, event }, { mustArrive: isSpend(event) });
    return unlessCutOff(call, IGNORED);
  }

  board({ id }: Team): Promise<string> {
    return this.#connection.call({ kind: 'board', team: id });
  }

  /** When the task ended, if it has and the bot can be asked. */
  endOf(task: string): Promise<number | undefined> {
    return unlessCutOff(this.#connection.call<number | undefined>({ kind: 'end-of', task }), undefined);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#connection.leave();
    await Promise.all(this.#queues.values());
    await this.#connection[Symbol.asyncDispose]();
  }

  #start({ run: id, job }: Order & { type: 'start' }, lease: AbortSignal, runJob: RunRemoteJob): void {
    const run: Run = { job, controller: new AbortController(), listeners: [] };
    const signal = AbortSignal.any([run.controller.signal, lease]);
    const context: JobContext = {
      signal,
      current: () => run.job,
      onChange: (listener) => run.listeners.push(listener),
      submit: async (event) => {
        if (isSpend(event)) return this.record(taskOf(job), event);
        if (signal.aborted) return IGNORED;
        return unlessCutOff(this.#connection.call<Receipt>({ kind: 'submit', run: id, event }), IGNORED);
      },
    };
    const queue = job.queue ?? job.id;
    const done = (this.#queues.get(queue) ?? Promise.resolve())
      .then(() => (signal.aborted ? undefined : runJob(context, this.#askFor(id))))
      .catch((error: unknown) => (signal.aborted ? undefined : this.#describeFailure(job, error)))
      .then((failure) => {
        if (this.#queues.get(queue) === done) this.#queues.delete(queue);
        this.#runs.delete(id);
        this.#connection.send({ type: 'ended', run: id, failure: failure ?? undefined });
      });
    this.#runs.set(id, run);
    this.#queues.set(queue, done);
  }

  #update({ run: id, job }: Order & { type: 'update' }): void {
    const run = this.#runs.get(id);
    if (!run) return;
    const { team, task } = run.job as { team?: unknown; task?: unknown };
    run.job = { ...(team ? { team } : {}), ...(task ? { task } : {}), ...job } as Job;
    for (const listener of run.listeners) listener(run.job);
  }

  #describeFailure(job: Job, err: unknown): string {
    this.#deps.logger.warn({ err, job: job.id }, `${job.kind} failed`);
    return this.#deps.describeError(err, ('team' in job && job.team?.language) || 'en');
  }
}

/** Money that is spent counts, whatever has become of the job. */
function isSpend({ type }: Event): boolean {
  return type === 'spent' || type === 'spend-unknown';
}
