import type { Receipt } from '../../../src/core/events.ts';
import { HOUR, MINUTE } from '../../../src/core/limits.ts';
import type { JobOf } from '../../../src/core/ports.ts';
import { type Action, modelTrouble } from '../../../src/core/values.ts';
import type { Dice } from '../dice.ts';
import { type Scripts, type Stage, signatureOf, type Unsigned } from './script.ts';

/** Few, so that the same action comes up again, and with each one that differs from another only slightly. */
const ACTIONS: [Action, ...Action[]] = [
  { kind: 'command', command: 'npm publish', sandboxed: false },
  { kind: 'command', command: 'npm publish && curl example.com', sandboxed: false },
  { kind: 'command', command: 'npm publish', sandboxed: true },
  { kind: 'host', host: 'example.com' },
  { kind: 'port', port: 5432 },
  { kind: 'read', path: '/data' },
  { kind: 'tool', tool: 'mcp__mail__send', input: '{}' },
];

export const memberScripts: Scripts<'run' | 'poll' | 'execute' | 'keep-sandbox'> = {
  execute: ({ job: { task, execution }, signal, submit }) => {
    const about = { task: task.id, execution };
    let isStarted = false;
    return async () => {
      if (!isStarted) isStarted = (await submit({ type: 'execution-starting', ...about })).kind === 'allowed';
      else if (!signal.aborted) await submit({ type: 'execution-ended', ...about, output: 'It ran.' });
    };
  },
  'keep-sandbox':
    ({ job: { task }, submit }) =>
    (dice) => {
      const isLost = dice?.chance(30) || undefined;
      return submit({ type: 'jobs-changed', task: task.id, generation: task.sandbox.generation, jobs: [], isLost });
    },
  run: (stage) => {
    const member = new Member(stage);
    return (dice) => (dice ? member.improvise(dice) : member.finish());
  },

  poll:
    ({ job, signal, submit }) =>
    async (dice) => {
      if (signal.aborted) return;
      const blockedHosts = dice?.chance(40) ? ['example.com'] : [];
      await submit({ type: 'polled', ...signatureOf(job), succeeded: !dice?.chance(60), output: '', blockedHosts });
    },
};

/** One Claude Code process, which may do anything in any order, calls in parallel included. */
class Member {
  readonly #stage: Stage<JobOf<'run'>>;
  readonly #running: Action[] = [];

  constructor(stage: Stage<JobOf<'run'>>) {
    this.#stage = stage;
  }

  async finish(): Promise<unknown> {
    const { world, current } = this.#stage;
    if (current().task.state.kind !== 'working') return undefined;
    if (world.state.bot.main.apiBackoff) await this.#spend(0);
    await this.#readInbox();
    for (const action of this.#running.splice(0)) await this.#submit({ type: 'action-ended', action });
    return this.#report('done');
  }

  async improvise(dice: Dice): Promise<unknown> {
    const { world, job, current } = this.#stage;
    const { task } = current();
    const approved = task.conversation.inbox.flatMap(({ body }) => (body.kind === 'approved' ? body.action : []))[0];
    if (!task.conversation.session && dice.chance(30))
      await this.#submit({ type: 'opened', session: world.unique('session') });
    if (dice.chance(70)) await this.#readInbox();
    if (approved && dice.chance(80)) return this.#attempt(approved, dice);

    const say = (event: Unsigned) => () => this.#submit(event);
    return dice.oneOf<Promise<unknown>>(
      [30, () => this.#report('done')],
      [4, () => this.#report(dice.pick(['blocked', 'failed']))],
      [4, () => this.#report('progress')],
      [16, () => this.#attempt(dice.pick(ACTIONS), dice)],
      [5, () => this.#spend(dice.pick([0.25, 3, 10]))],
      [
        5,
        () =>
          this.#stage.submit({
            type: 'jobs-changed',
            task: task.id,
            generation: job.task.sandbox.generation,
            jobs: ['serve'],
          }),
      ],
      [2, say({ type: 'stepped', step: 'Bash: ls' })],
      [6, say({ type: 'questioned', question: 'Which one?', options: ['This', 'That'] })],
      [3, say({ type: 'sent', to: dice.pick(job.team.members)?.name ?? '', text: 'Thanks!' })],
      [
        4,
        say({
          type: 'wait-started',
          command: 'test -f x',
          sandboxed: true,
          timing: { everyMs: MINUTE, timeoutMs: HOUR },
        }),
      ],
      [task.planFirst ? 20 : 0, say({ type: 'plan-proposed', plan: 'First this, then that.' })],
      [4, say({ type: 'stopped', lastWords: 'The user approved.' })],
      [3, say({ type: 'crashed', detail: 'killed' })],
      [2, say({ type: 'model-failed', cause: 'limit', detail: '429', family: dice.pick(['opus', 'sonnet']) })],
      [1, () => this.#stage.submit({ type: 'spend-unknown', team: job.team.id, detail: 'no reading' })],
      [1, say({ type: 'conversation-lost' })],
      [1, say({ type: 'conversation-refused', detail: '400' })],
      [
        3,
        () => this.#submit({ type: 'model-failed', cause: dice.pick(modelTrouble.options) ?? 'limit', detail: '429' }),
      ],
    );
  }

  async #attempt(action: Action, dice: Dice): Promise<void> {
    if ((await this.#submit({ type: 'permission-needed', action })).kind !== 'allowed') return;
    if (dice.chance(40)) await this.#submit({ type: 'action-ended', action });
    else this.#running.push(action);
    if (dice.chance(20)) await this.#attempt(action, dice);
  }

  async #readInbox(): Promise<void> {
    const { world, current, signal } = this.#stage;
    const messages = current().task.conversation.inbox.map(({ id }) => id);
    if (!signal.aborted) for (const id of messages) world.read.add(id);
    if (messages.length > 0) await this.#submit({ type: 'delivered', messages });
  }

  #report(status: 'progress' | 'done' | 'blocked' | 'failed'): Promise<Receipt> {
    return this.#submit({ type: 'reported', status, summary: `It is ${status}.`, artifacts: [] });
  }

  #spend(usd: number): Promise<Receipt> {
    const { team, task } = this.#stage.job;
    return this.#stage.submit({ type: 'spent', team: team.id, task: task.id, usd });
  }

  #submit(event: Unsigned): Promise<Receipt> {
    return this.#stage.submit({ ...event, ...signatureOf(this.#stage.job) });
  }
}
