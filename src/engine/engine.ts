import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { freeze } from 'immer';
import PQueue from 'p-queue';
import type { Runtime } from '../core/bot/record.ts';
import { refuse } from '../core/errors.ts';
import type { Event, Receipt } from '../core/events.ts';
import type { DescribeError, EngineClient, Handlers, MemberLogs } from '../core/ports.ts';
import type { Row, Table } from '../core/state.ts';
import { desiredJobs } from '../core/subjects.ts';
import { IGNORED } from '../core/transaction.ts';
import type { Clock } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';
import { createBatches } from './batches.ts';
import { commit, StoreFailure } from './commit.ts';
import { createRunner, type Runner } from './runner.ts';
import type { Store } from './store/store.ts';

export interface Engine {
  client: EngineClient;
  /** Runs what the stored state owes. Events that were submitted earlier wait for this. */
  start(handlers: Handlers, runtime: Runtime): Promise<void>;
  /** Stops every job. The state still owes them, so the next start takes them up. */
  stop(): Promise<void>;
}

interface Dependencies {
  store: Store;
  clock: Clock;
  logger: Logger;
  describeError: DescribeError;
  logs: Pick<MemberLogs, 'write'>;
}

/** A write waits for the disk, so a backlog shares them. This many take a few milliseconds, which a tap can spare. */
const CHATTER_PER_WRITE = 20;

/** The one writer. It applies events one at a time, and waits for nothing but the disk. */
export async function createEngine({ store, clock, logger, logs, describeError }: Dependencies): Promise<Engine> {
  let state = freeze(await store.load(), true);
  let runner: Runner | undefined;
  let isStoreFailing = false;
  const queue = new PQueue({ concurrency: 1, autoStart: false });

  async function process(events: Event[]): Promise<Receipt[]> {
    const applied = await commit(store, state, events, clock.now()).catch(noteStoreFailure);
    if (applied.state !== state) {
      state = applied.state;
      isStoreFailing = false;
      runner?.reconcile(desiredJobs(state));
    }
    for (const { team, member, text } of applied.log) logs.write(team, member, text);
    return applied.receipts;
  }

  function noteStoreFailure(error: unknown): never {
    if (!(error instanceof StoreFailure)) throw error;
    const detail = describeError(error.cause, 'en');
    if (!isStoreFailing) logger.error({}, detail);
    isStoreFailing = true;
    refuse({ code: 'not-stored', detail });
  }

  const chatter = createBatches({
    largest: CHATTER_PER_WRITE,
    // A write blocks the process, so whatever else has already arrived is read first, and can join the batch.
    enqueue: (turn) => queue.add(() => yieldToEventLoop().then(turn)),
    run: process,
  });

  async function processAlone(event: Event): Promise<Receipt> {
    // A backlog must not keep a user's tap from being read off the socket, and so from overtaking it.
    if (queue.size > 0) await yieldToEventLoop();
    const [receipt = IGNORED] = await process([event]);
    return receipt;
  }

  const client: EngineClient = {
    submit(event) {
      if (isMinor(event)) return chatter.add(event);
      const priority = priorityOf(event);
      // Later chatter must not overtake this, as it would by joining a batch that is ahead in the queue.
      if (priority === 0) chatter.seal();
      return queue.add(() => processAlone(event), { priority });
    },
    state: () => state,
    async find<T extends Table>(table: T, id: string): Promise<Row<T> | undefined> {
      const live = (): Row<T> | undefined =>
        Object.hasOwn(state[table], id) ? (state[table][id] as Row<T>) : undefined;
      // In the queue, because a commit in progress may be moving the record between memory and the store.
      return live() ?? queue.add(async () => live() ?? store.recall(table, id), { priority: 1 });
    },
  };

  /** A job that is killed by a shutdown has not failed, and an action that dies with it has not ended. */
  async function submitForJob(event: Event): Promise<Receipt> {
    return !runner && 'attempt' in event ? IGNORED : client.submit(event);
  }

  return {
    client,
    async start(handlers, runtime) {
      await process([{ type: 'started', runtime }]);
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

/** Users go first, then what stands between a decision and their phone; members' chatter waits. */
function priorityOf(event: Event): number {
  if ('by' in event) return 2;
  return ['permission-needed', 'questioned', 'lead-answered', 'post-sending'].includes(event.type) ? 1 : 0;
}

/** What a member says in passing. It changes a card and nothing else. */
function isMinor(event: Event): boolean {
  return event.type === 'stepped' || (event.type === 'reported' && event.status === 'progress');
}
