import type { Event, Receipt } from '../../../src/core/events.ts';
import type { Job } from '../../../src/core/subjects.ts';
import type { Call } from '../bot.ts';
import type { Dice } from '../dice.ts';
import type { World } from '../world.ts';
import { githubScripts } from './github.ts';
import { leadScripts } from './lead.ts';
import { memberScripts } from './member.ts';
import { postScripts } from './post.ts';
import type { JobKind, Move, Scripts, Stage } from './script.ts';
import { workspaceScripts } from './workspace.ts';

/** What a synthetic handler throws on purpose. Any other error, but for a refusal, is a bug. */
export const MISHAP = new Error('a planned mishap');

const SCRIPTS: Scripts<JobKind> = {
  ...workspaceScripts,
  ...memberScripts,
  ...leadScripts,
  ...githubScripts,
  ...postScripts,
};

/** A handler that the engine has called, which moves only when the history gives it a turn. */
export class Worker {
  readonly call: Call;
  /** Slow to stop: it stays in its queue after it is told to go. */
  lingers = false;
  /** In the middle of a move, as when it waits out a full disk. */
  isBusy = false;
  readonly #world: World;
  readonly #move: Move;

  constructor(world: World, call: Call) {
    const { job, context } = call;
    const { signal, current } = context;
    const script = SCRIPTS[job.kind as JobKind] as (stage: Stage<Job>) => Move;
    this.call = call;
    this.#world = world;
    this.#move = script({ world, job, signal, current, submit: (event) => this.#submit(event) });
    signal.addEventListener('abort', () => this.#returnIfOver());
  }

  get isStale(): boolean {
    return this.call.context.signal.aborted;
  }

  /** Not awaited, because a bot that crashes in the middle of it never answers. */
  move(dice?: Dice): void {
    if (this.isBusy) return;
    this.isBusy = true;
    this.#move(dice)
      .catch((error) => this.#world.noteError(error))
      .finally(() => {
        this.isBusy = false;
        this.#returnIfOver();
      });
  }

  linger(): void {
    this.lingers = true;
  }

  #returnIfOver(): void {
    if (this.isStale && !this.lingers && !this.isBusy) this.call.return();
  }

  async #submit(event: Event): Promise<Receipt> {
    const { job, context } = this.call;
    const wasStale = this.isStale;
    this.#world.story.push(event);
    if (!wasStale) this.#world.audit((invariant) => invariant.submitting?.(job, event));
    const receipt = await context.submit(event);
    this.#world.audit((invariant) => invariant.answered?.(event, receipt, wasStale));
    return receipt;
  }
}
