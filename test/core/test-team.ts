import type { Runtime } from '../../src/core/bot/record.ts';
import type { Choice, Decision } from '../../src/core/decisions/record.ts';
import type { Refusal } from '../../src/core/errors.ts';
import type { Event, Receipt, UserEvent } from '../../src/core/events.ts';
import type { Post, View, ViewOf } from '../../src/core/posts/record.ts';
import type { State } from '../../src/core/state.ts';
import { taskId } from '../../src/core/tasks/queries.ts';
import type { Task } from '../../src/core/tasks/record.ts';
import type { Result } from '../../src/core/tasks/result.ts';
import type { SettingsChange, Team } from '../../src/core/teams/record.ts';
import type { Unsigned } from '../simulation/actors/script.ts';
import { DESTINATION, OWNER, PROJECT } from '../simulation/actors/user.ts';
import { changesAt, verdictOf } from '../simulation/actors/workspace.ts';
import { Bot } from '../simulation/bot.ts';
import { MemoryStore } from '../simulation/memory-store.ts';

export { DESTINATION, OWNER };

export const RUNTIME: Runtime = {
  maxRunning: 8,
  budgetUsd: 25,
  loosestMode: 'guarded',
  sandbox: true,
  credentials: true,
};

type Order = Partial<Omit<UserEvent & { type: 'assign' }, 'type'>>;

type Finding = Partial<Result> & { fails?: boolean; commit?: string };

export function refusal(expected: Partial<Refusal>): { problem: Partial<Refusal> } {
  return { problem: expected };
}

/** One team of ada, ben and cleo on the real engine. The test plays the user and every job. */
export class TestTeam {
  readonly store = new MemoryStore();
  bot!: Bot;
  teamId = '';

  static async open(settings: SettingsChange = {}, runtime: Partial<Runtime> = {}): Promise<TestTeam> {
    const web = new TestTeam();
    await web.restart(runtime);
    await web.submit({ type: 'create', by: OWNER, destination: DESTINATION, name: 'web', project: PROJECT, settings });
    web.teamId = only(Object.keys(web.state.teams));
    return web;
  }

  get state(): State {
    return this.bot.engine.client.state();
  }

  get team(): Team {
    return only(Object.values(this.state.teams).filter(({ id }) => id === this.teamId));
  }

  /** What every command on the team carries. */
  get command(): { by: typeof OWNER; team: string } {
    return { by: OWNER, team: this.teamId };
  }

  /** The one decision that is open. */
  get decision(): Decision {
    return only(Object.values(this.state.decisions));
  }

  task(number: number): Task {
    return only(this.store.all('tasks').filter(({ id }) => id === taskId(this.teamId, number)));
  }

  posts<Kind extends View['kind']>(kind: Kind): (Post & { view: ViewOf<Kind> })[] {
    return this.store.all('posts').filter((post): post is Post & { view: ViewOf<Kind> } => post.view.kind === kind);
  }

  async restart(runtime: Partial<Runtime> = {}): Promise<void> {
    this.bot = await Bot.start({ ...RUNTIME, ...runtime }, { store: this.store, now: this.bot?.clock.now() });
  }

  submit(event: Event): Promise<Receipt> {
    return this.bot.engine.client.submit(event);
  }

  /** As the task's current job. */
  tell(number: number, event: Unsigned): Promise<Receipt> {
    const { id, attempt } = this.task(number);
    return this.submit({ ...event, task: id, attempt });
  }

  assign(order: Order = {}): Promise<Receipt> {
    return this.submit({
      type: 'assign',
      ...this.command,
      text: 'Fix it',
      files: [],
      after: [],
      planFirst: false,
      ...order,
    });
  }

  /** Assigns a task and gets its member working. Gives the task's number. */
  async begin(order?: Order): Promise<number> {
    await this.assign(order);
    const number = this.team.taskCount;
    await this.tell(number, { type: 'prepared', branch: `team/web/${number}`, conflicts: [] });
    return number;
  }

  report(number: number, status: 'progress' | 'done' | 'blocked', summary = 'A report'): Promise<Receipt> {
    return this.tell(number, { type: 'reported', status, summary, artifacts: [] });
  }

  /** Takes a working task all the way to its outcome's card. */
  async finish(number: number): Promise<void> {
    await this.report(number, 'done');
    await this.pass(number);
  }

  async pass(number: number): Promise<void> {
    await this.check(number);
    await this.summarise();
  }

  /** As the job that checks the task's work. */
  check(number: number, { fails = false, commit = `commit${number}`, ...found }: Finding = {}): Promise<Receipt> {
    const verdict = this.team.check ? verdictOf(commit, this.team, fails) : undefined;
    const result = { changes: changesAt(commit, 1), verdict, flags: [], leftovers: [], ...found };
    return this.tell(number, { type: 'checked', result });
  }

  async summarise(): Promise<void> {
    for (const outcome of Object.keys(this.state.outcomes)) await this.submit({ type: 'summarised', outcome });
  }

  /** What the jobs of the one merge that is under way say of themselves. */
  get merge(): { merge: string; attempt: number } {
    const { id, attempt } = only(Object.values(this.state.merges));
    return { merge: id, attempt };
  }

  /** As those jobs, which end as `ending` says. */
  async land(commit: string, ending: object = { type: 'landed' }): Promise<void> {
    const candidate = { changes: changesAt(commit, 1), verdict: verdictOf(commit, this.team) };
    await this.submit({ type: 'combined', ...this.merge, candidate });
    await this.submit({ ...ending, ...this.merge } as Event);
  }

  tap(choice: Choice, text?: string): Promise<Receipt> {
    return this.submit({ type: 'decide', by: OWNER, decision: this.decision.id, choice, text });
  }

  write(number: number, text: string): Promise<Receipt> {
    return this.submit({ type: 'message', by: OWNER, task: this.task(number).id, text, files: [] });
  }

  spend(number: number, usd: number): Promise<Receipt> {
    return this.submit({ type: 'spent', team: this.teamId, task: this.task(number).id, usd });
  }

  async showPosts(): Promise<void> {
    for (const { id, revision, channelId } of Object.values(this.state.posts)) {
      await this.submit({ type: 'post-shown', post: id, revision, message: { channelId, id } });
    }
  }

  async wait(ms: number): Promise<void> {
    this.bot.clock.advance(ms);
    await this.bot.quiet();
  }
}

export function only<T>(items: T[]): T {
  if (items.length !== 1) throw new Error(`Expected exactly one, but found ${JSON.stringify(items)}`);
  return items[0] as T;
}
