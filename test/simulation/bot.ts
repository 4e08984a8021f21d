import { setImmediate } from 'node:timers/promises';
import type { Runtime } from '../../src/core/bot/record.ts';
import type { Handlers, JobContext } from '../../src/core/ports.ts';
import type { Job } from '../../src/core/subjects.ts';
import { createEngine, type Engine } from '../../src/engine/engine.ts';
import type { Store } from '../../src/engine/store/store.ts';
import { describeError } from '../../src/language/wording.ts';
import type { Clock } from '../../src/system/clock.ts';
import type { Logger } from '../../src/system/logger.ts';
import { FakeClock } from './fake-clock.ts';

/** A handler that has been called. It does nothing, not even return, until the test says so. */
export interface Call<J extends Job = Job> {
  job: J;
  context: JobContext<J>;
  hasReturned: boolean;
  return(): void;
  throw(error: unknown): void;
}

export interface Crash {
  /** How many commits still go through untouched. */
  afterCommits: number;
  /** Whether the next one reaches the disk before the process dies. */
  isStored: boolean;
}

interface Surroundings {
  store: Store;
  now?: number;
  crash?: Crash;
  onCall?(call: Call): void;
  /** The engine logged that a job threw this. */
  onJobError?(error: unknown): void;
}

/** One life of the bot's process: the real engine, with handlers that the test works by hand. */
export class Bot {
  readonly clock: FakeClock;
  readonly calls = new Set<Call>();
  readonly errorsLogged: string[] = [];
  engine!: Engine;
  crash: Crash | undefined;
  isDead = false;
  readonly #surroundings: Surroundings;
  #activity = 0;

  private constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
    this.clock = new FakeClock(surroundings.now);
    this.crash = surroundings.crash;
  }

  static async start(runtime: Runtime, surroundings: Surroundings): Promise<Bot> {
    const bot = new Bot(surroundings);
    const dependencies = { store: bot.#mortalStore(), clock: bot.#watchedClock(), logger: bot.#logger() };
    bot.engine = await createEngine({ ...dependencies, logs: { write() {} }, describeError });
    const handlers = new Proxy({}, { get: () => bot.#handle.bind(bot) }) as Handlers;
    // Not awaited, since the bot may die on its way up.
    bot.engine.start(handlers, runtime).catch(surroundings.onJobError);
    await bot.quiet();
    return bot;
  }

  /** Resolves when the engine has nothing left to do. It reads the clock for each event, one a turn of the event loop. */
  async quiet(): Promise<void> {
    for (let idleTurns = 0; idleTurns < 2;) {
      const before = this.#activity;
      await setImmediate();
      idleTurns = this.#activity === before ? idleTurns + 1 : 0;
    }
  }

  #handle(job: Job, context: JobContext): Promise<void> {
    return new Promise((resolve, reject) => {
      const ending = (settle: (error?: never) => void) => (error?: unknown) => {
        call.hasReturned = true;
        this.calls.delete(call);
        settle(error as never);
      };
      const call: Call = { job, context, hasReturned: false, return: ending(resolve), throw: ending(reject) };
      this.calls.add(call);
      this.#surroundings.onCall?.(call);
    });
  }

  /** A commit that never returns stops the one writer for good, just as a kill does. */
  #mortalStore(): Store {
    const { store } = this.#surroundings;
    return {
      load: () => store.load(),
      recall: (table, id) => store.recall(table, id),
      close: () => store.close(),
      commit: async (changes) => {
        const { crash } = this;
        if (!crash || crash.afterCommits-- > 0) return store.commit(changes);
        if (crash.isStored) await store.commit(changes);
        this.isDead = true;
        // Not a shared one, which would keep every dead bot in memory.
        return new Promise(() => {});
      },
    };
  }

  #watchedClock(): Clock {
    return {
      after: (ms, callback) => this.clock.after(ms, callback),
      now: () => {
        this.#activity++;
        return this.clock.now();
      },
    };
  }

  #logger(): Logger {
    return {
      debug() {},
      fatal() {},
      info() {},
      warn: (details) => this.#surroundings.onJobError?.((details as { err: unknown }).err),
      error: (_details, message) => void this.errorsLogged.push(message),
    };
  }
}
