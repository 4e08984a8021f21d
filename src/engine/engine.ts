import { EventEmitter, once } from 'node:events';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { freeze } from 'immer';
import PQueue from 'p-queue';
import type { Runtime } from '../core/bot/record.ts';
import { UserError } from '../core/errors.ts';
import type { Event, Receipt } from '../core/events.ts';
import type { DescribeError, EngineClient, Handlers, MemberLogs } from '../core/ports.ts';
import type { Row, Table } from '../core/state.ts';
import { desiredJobs } from '../core/subjects.ts';
import { IGNORED } from '../core/transaction.ts';
import type { Clock } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';
import { createBatches } from './batches.ts';
import { commit } from './commit.ts';
import { createRunner, type Runner } from './runner.ts';
import type { Store } from './store/store.ts';

export interface Engine {
  client: EngineClient;
  /** Starts the jobs that the stored state calls for. Events that were submitted earlier wait for this. */
  start(handlers: Handlers, runtime: Runtime): Promise<void>;
  /** Stops every job. The state still calls for them, so the next start runs them again. */
  stop(): Promise<void>;
}

interface Dependencies {
  store: Store;
  clock: Clock;
  logger: Logger;
  describeError: DescribeError;
  logs: Pick<MemberLogs, 'write'>;
}

/** Each write waits for the disk, so minor events share one. This many delay a tap by only a few milliseconds. */
const MINOR_EVENTS_PER_WRITE = 10;

/** The one writer. It applies events one at a time, and waits for nothing but the disk. */
export async function createEngine({ store, clock, logger, logs, describeError }: Dependencies): Promise<Engine> {
  let state = freeze(await store.load(), true);
  let runner: Runner | undefined;
  let isStoreFailing = false;
  const changes = new EventEmitter();
  const queue = new PQueue({ concurrency: 1, autoStart: false });

  async function applyAll(events: Event[]): Promise<Receipt[]> {
    const applied = await commit(storeOrRefusal, state, events, clock.now());
    if (applied.state !== state) {
      state = applied.state;
      isStoreFailing = false;
      runner?.reconcile(desiredJobs(state));
      changes.emit('change');
    }
    for (const { team, member, text } of applied.log) logs.write(team, member, text);
    return applied.receipts;
  }

  const storeOrRefusal: Pick<Store, 'recall' | 'commit'> = {
    recall: (table, id) => store.recall(table, id).catch(refuseAsNotStored),
    commit: (changes) => store.commit(changes).catch(refuseAsNotStored),
  };

  function refuseAsNotStored(cause: unknown): never {
    const detail = describeError(cause, 'en');
    if (!isStoreFailing) logger.error({}, detail);
    isStoreFailing = true;
    throw new UserError({ code: 'not-stored', detail }, cause);
  }

  const minorEvents = createBatches({
    largest: MINOR_EVENTS_PER_WRITE,
    // A write blocks the process. Yield first, so that events that have already arrived can join the batch.
    enqueue: (runBatch) => queue.add(() => yieldToEventLoop().then(runBatch)),
    run: applyAll,
  });

  async function applyOne(event: Event): Promise<Receipt> {
    // Yield during a backlog, so that a user's tap is read from the socket and can go first.
    if (queue.size > 0) await yieldToEventLoop();
    const [receipt = IGNORED] = await applyAll([event]);
    return receipt;
  }

  const client: EngineClient = {
    submit(event) {
      if (isMinor(event)) return minorEvents.add(event);
      const priority = priorityOf(event);
      // Otherwise a later minor event could overtake this one, by joining a batch that is ahead in the queue.
      if (priority === 0) minorEvents.seal();
      return queue.add(() => applyOne(event), { priority });
    },
    state: () => state,
    async until(isSo) {
      while (!isSo(state)) await once(changes, 'change');
    },
    async find<T extends Table>(table: T, id: string): Promise<Row<T> | undefined> {
      const live = (): Row<T> | undefined =>
        Object.hasOwn(state[table], id) ? (state[table][id] as Row<T>) : undefined;
      // In the queue, because a commit in progress may be moving the record between memory and the store.
      return live() ?? queue.add(async () => live() ?? store.recall(table, id), { priority: 1 });
    },
  };

  /** Drops an attempt's events during a shutdown, which would otherwise record the stopped job as failed or ended. */
  async function submitForJob(event: Event): Promise<Receipt> {
    return !runner && 'attempt' in event ? IGNORED : client.submit(event);
  }

  return {
    client,
    async start(handlers, runtime) {
      await applyAll([{ type: 'started', runtime }]);
      runner = createRunner({ handlers, submit: submitForJob, clock, logger, describeError });
      runner.reconcile(desiredJobs(state));
      queue.start();
    },
    async stop() {
      const stopping = runner;
      runner = undefined;
      stopping?.reconcile([]);
      await stopping?.idle();
      if (!queue.isPaused) await queue.onIdle();
    },
  };
}

/** A user's events go first, then those that bring a decision to the user, then the rest. */
function priorityOf(event: Event): number {
  if ('by' in event) return 2;
  return ['permission-needed', 'questioned', 'lead-answered', 'post-sending'].includes(event.type) ? 1 : 0;
}

/** A member's step, its cost or a progress note, or the edit of a card that it caused. Nobody waits for these. */
function isMinor(event: Event): boolean {
  return event.type === 'reported'
    ? event.status === 'progress'
    : ['stepped', 'spent', 'post-shown'].includes(event.type);
}
