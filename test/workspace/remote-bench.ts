import { randomUUID } from 'node:crypto';
import { copyFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Event } from '../../src/core/events.ts';
import type { AskBot, Parcel } from '../../src/core/machines/ports.ts';
import type { Handlers, JobContext, JobOf } from '../../src/core/ports.ts';
import type { Job } from '../../src/core/subjects.ts';
import type { Task } from '../../src/core/tasks/record.ts';
import { describeError } from '../../src/language/wording.ts';
import type { Clock } from '../../src/system/clock.ts';
import { createSecrets } from '../../src/system/secrets.ts';
import { createWorkspaceHandlers, type WorkspaceHandlers } from '../../src/workspace/handlers.ts';
import type { WorkspaceContext } from '../../src/workspace/repository.ts';
import { createRemoteRunner } from '../../src/workspace/transfer/runner.ts';
import { createTransferServer } from '../../src/workspace/transfer/server.ts';
import { env, scratchPaths } from '../sandbox/scratch.ts';
import { Workbench } from './workbench.ts';

/** A machine with a data folder and a home of its own. */
export function newWorker(): WorkspaceContext {
  return { describeError, paths: scratchPaths(), secrets: createSecrets(), botSecrets: [], env: { ...env } };
}

const overTheWire = <T>(value: T): T => JSON.parse(JSON.stringify(value));

/** A workbench whose tasks run on `worker`, or on the bot while that is unset. */
export class RemoteBench extends Workbench {
  worker: WorkspaceContext | undefined = newWorker();
  clock: Clock | undefined;
  readonly server = createTransferServer(this.context);
  /** Each request's type, with the size of the files that went either way. */
  readonly requests: { type: string; bytes: number }[] = [];
  /** Called before the bot hears of a request. */
  onRequest: (type: string) => void = () => {};
  onAnswer: (type: string) => void = () => {};

  override async run<K extends keyof WorkspaceHandlers>(kind: K, fields: Partial<JobOf<K>>): Promise<Event> {
    if (!this.worker || !['prepare', 'check', 'release'].includes(kind)) return super.run(kind, fields);
    const handlers = createWorkspaceHandlers(this.worker, async () => {});
    const { events, ended } = this.start(this.job(kind, fields), handlers);
    await ended.catch((cause) => Promise.reject(new Error(describeError(cause, 'en'), { cause })));
    return events[0] as Event;
  }

  override workspaceOf(id: string): string {
    return (this.worker ?? this.context).paths.job(id).workspace;
  }

  job<K extends Job['kind']>(kind: K, fields: Partial<JobOf<K>>): JobOf<K> {
    const job = { id: randomUUID(), kind, machine: 'gpu', team: this.team, confinement: this.confinement, ...fields };
    return job as never;
  }

  runJob(number: number, more: Partial<Task> = {}): JobOf<'run'> {
    return this.job('run', {
      task: { ...this.task(number), files: [], conversation: { history: [], inbox: [] }, ...more },
    });
  }

  /** Has a member's run save a checkpoint, as it does before a `wait`. */
  async checkpoint(number: number): Promise<void> {
    const job = this.runJob(number);
    const event = { type: 'wait-started', task: job.task.id } as Event;
    await this.start(job, { run: async (_, { submit }) => void (await submit(event)) }).ended;
  }

  /** Starts a job on the worker. `events` are as the bot would store them. */
  start(first: Job, handlers: Partial<Handlers>): { events: Event[]; ended: Promise<void>; change(job: Job): void } {
    const events: Event[] = [];
    const listeners: ((job: Job) => void)[] = [];
    let job = overTheWire(first);
    const context: JobContext = {
      signal: new AbortController().signal,
      current: () => job,
      onChange: (listener) => listeners.push(listener),
      submit: async (event) => {
        events.push(await this.server.admit(job, overTheWire(event)));
        return { kind: 'ok' };
      },
    };
    const ask: AskBot = (request) => this.ask(job, request);
    const worker = {
      ...(this.worker as WorkspaceContext),
      clock: this.clock,
      logger: { warn: ({ err }: { err: unknown }) => expect.soft(err).toBeUndefined() } as never,
    };
    return {
      events,
      ended: createRemoteRunner(worker, handlers)(context, ask),
      change(next) {
        job = overTheWire(next);
        for (const listener of listeners) listener(job);
      },
    };
  }

  async ask(job: Job, { data, file }: Parcel): Promise<Parcel> {
    const { type } = data as { type: string };
    const request = { type, bytes: 0 };
    const carry = (path: string): string => {
      const copy = join(this.paths.home, randomUUID());
      copyFileSync(path, copy);
      request.bytes += statSync(copy).size;
      return copy;
    };
    this.onRequest(type);
    this.requests.push(request);
    const sent = file && carry(file);
    const answer = await this.server.answer(job, { data: overTheWire(data), file: sent });
    const received = answer.file && carry(answer.file);
    for (const used of [sent, answer.isTemporary && answer.file]) if (used) rmSync(used);
    this.onAnswer(type);
    return { data: overTheWire(answer.data), file: received };
  }
}
