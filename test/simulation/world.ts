import type { Runtime } from '../../src/core/bot/record.ts';
import type { Event, Receipt } from '../../src/core/events.ts';
import type { State } from '../../src/core/state.ts';
import { MISHAP, Worker } from './actors/worker.ts';
import { Bot, type Crash } from './bot.ts';
import { Discord } from './discord.ts';
import { allInvariants } from './invariants/index.ts';
import type { Invariant } from './invariants/invariant.ts';
import { MemoryStore } from './memory-store.ts';

/** Everything that outlives a crash, and the bot that is running now. */
export class World {
  readonly discord = new Discord();
  readonly store: MemoryStore;
  /** Ids of the messages and talks that a model has been given. */
  readonly read = new Set<string>();
  /** All that happened, for the report of a failure. */
  readonly story: (Event | string)[] = [];
  readonly tally = { commits: 0, crashes: 0 };
  /** This life's handlers, those that have returned included. */
  workers: Worker[] = [];
  bot!: Bot;
  runtime: Runtime;
  readonly #invariants: Invariant[];
  readonly #failures: unknown[] = [];
  /** The event from outside that is on its way to the store. */
  #pending: Event | undefined;
  #serial = 0;

  constructor(runtime: Runtime) {
    this.runtime = runtime;
    this.store = new MemoryStore((edits) => {
      const cause = this.#pending;
      this.#pending = undefined;
      this.tally.commits++;
      this.audit((invariant) => invariant.committed?.(edits, cause));
    });
    this.#invariants = allInvariants(this);
  }

  get state(): State {
    return this.bot.engine.client.state();
  }

  /** Text that occurs once in the history, so that it can be traced. */
  unique(stem: string): string {
    return `${stem}${++this.#serial}`;
  }

  /** Kills the bot, if there is one, and starts another on the same store. */
  async boot(crash?: Crash): Promise<void> {
    this.story.push('the bot starts');
    this.store.isFull = false;
    this.workers = [];
    this.bot = await Bot.start(this.runtime, {
      store: this.store,
      now: this.bot?.clock.now(),
      crash,
      onCall: (call) => {
        this.workers.push(new Worker(this, call));
        this.audit((invariant) => invariant.jobStarted?.(call.job));
      },
      onJobError: (error) => this.noteError(error),
    });
  }

  /** Submits an event as Discord's side does. Nothing else is queued then, so the next commit is this event's. */
  async tell(event: Event): Promise<void> {
    let answer: Receipt | Error | undefined;
    this.story.push(event);
    this.#pending = event;
    this.bot.engine.client.submit(event).then(
      (receipt) => (answer = receipt),
      (error) => {
        answer = error;
        this.noteError(error);
      },
    );
    await this.bot.quiet();
    const wasStored = this.#pending === undefined;
    this.#pending = undefined;
    this.audit((invariant) => invariant.told?.(event, answer, wasStored));
    await this.settle();
  }

  /** Lets the engine finish, restarts a bot that died meanwhile, and throws if anything has gone wrong. */
  async settle(): Promise<void> {
    await this.bot.quiet();
    while (this.bot.isDead) {
      this.tally.crashes++;
      await this.boot();
    }
    this.audit((invariant) => invariant.settled?.());
    if (this.#failures.length > 0) throw this.#failures[0];
  }

  /** A violation is kept for `settle` to throw, since the engine would take it for a fault of the store or a job. */
  audit(inspect: (invariant: Invariant) => void): void {
    try {
      this.#invariants.forEach(inspect);
    } catch (violation) {
      this.#failures.push(violation);
    }
  }

  noteError(error: unknown): void {
    if (error !== MISHAP) this.audit((invariant) => invariant.threw?.(error));
  }
}
