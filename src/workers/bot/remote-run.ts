import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import type { Receipt } from '../../core/events.ts';
import type { TransferServer } from '../../core/machines/ports.ts';
import type { JobContext } from '../../core/ports.ts';
import type { Job } from '../../core/subjects.ts';
import { IGNORED } from '../../core/transaction.ts';
import { appendChunk, type Chunk, readChunk } from '../chunks.ts';
import type { Request } from '../protocol.ts';
import { readJobEvent } from './events.ts';

export interface RunDeps {
  transfer: TransferServer;
  /** The folder for files that are on their way. */
  parcels: string;
}

type RunRequest = Extract<Request, { run: string }>;

/** One start of a job on a worker, as the bot sees it: it serves the job's requests, until the job is over here. */
export class RemoteRun {
  readonly job: Job;
  /** Settles when the job is over and nothing is being done for it any more. Rejects with the job's failure. */
  readonly done: Promise<void>;
  readonly #deps: RunDeps;
  readonly #context: JobContext;
  readonly #over = Promise.withResolvers<void>();
  /** Each file that is on its way, by the name that the worker knows. */
  readonly #files = new Map<string, { path: string; isTemporary?: boolean }>();
  readonly #transfers = new PQueue();
  readonly #admissions = new PQueue({ concurrency: 1 });
  #isOver = false;

  constructor(deps: RunDeps, context: JobContext) {
    this.job = context.current();
    this.#deps = deps;
    this.#context = context;
    this.done = this.#over.promise.finally(async () => {
      await Promise.all([this.#transfers.onIdle(), this.#admissions.onIdle()]);
      await Promise.all(this.#files.keys().map((file) => this.#forget(file)));
    });
  }

  end(failure?: string): void {
    this.#isOver = true;
    if (failure === undefined) this.#over.resolve();
    else this.#over.reject(new Error(failure));
  }

  async serve(request: RunRequest): Promise<unknown> {
    if (request.kind === 'submit') return this.#submit(request.event);
    // The task may be on another machine by now, whose work this one's must not replace.
    if (this.#isOver) throw new Error('The job is over.');
    return this.#transfers.add<unknown>(() => {
      if (request.kind === 'ask') return this.#answer(request);
      return request.kind === 'put' ? this.#put(request) : this.#get(request);
    });
  }

  async #submit(sent: unknown): Promise<Receipt> {
    const event = readJobEvent(this.job, sent);
    if (this.#isOver) return IGNORED;
    // The next event waits until this one is in the engine's queue, but not until it is stored.
    const { receipt } = await this.#admissions.add(async () => {
      const { signal, submit, current } = this.#context;
      const admitted = !signal.aborted && (await this.#deps.transfer.admit(current(), event));
      return { receipt: admitted && !signal.aborted ? submit(admitted) : IGNORED };
    });
    return receipt;
  }

  async #answer({ data, file }: RunRequest & { kind: 'ask' }): Promise<{ data: unknown; file?: string }> {
    await using _received = { [Symbol.asyncDispose]: async () => void (file && (await this.#forget(file))) };
    const answer = await this.#deps.transfer.answer(this.#context.current(), { data, file: file && this.#path(file) });
    if (answer.file === undefined) return { data: answer.data };
    const name = randomUUID();
    this.#files.set(name, { path: answer.file, isTemporary: answer.isTemporary });
    return { data: answer.data, file: name };
  }

  #put({ file, chunk }: RunRequest & { kind: 'put' }): Promise<void> {
    const { path } = this.#files.getOrInsert(file, { path: join(this.#deps.parcels, randomUUID()), isTemporary: true });
    // An answer's file may be one of the owner's.
    if (!path.startsWith(this.#deps.parcels)) throw new Error('That file cannot be written.');
    return appendChunk(path, chunk);
  }

  async #get({ file, offset }: RunRequest & { kind: 'get' }): Promise<Chunk> {
    const read = await readChunk(this.#path(file), offset);
    if (read.next === undefined) await this.#forget(file);
    return read;
  }

  #path(file: string): string {
    const known = this.#files.get(file);
    if (!known) throw new Error('No such file is on its way.');
    return known.path;
  }

  async #forget(file: string): Promise<void> {
    const known = this.#files.get(file);
    this.#files.delete(file);
    if (known?.isTemporary) await rm(known.path, { force: true });
  }
}
