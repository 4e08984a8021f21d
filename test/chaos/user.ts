import type { Answer, Discord, MessageView } from '../rig/discord/index.ts';
import type { Dice } from '../simulation/dice.ts';
import { COLOURS, JOB } from './model.ts';

export const MEMBERS = ['ann', 'bob', 'cat', 'dan'] as const;
const OPEN_TASKS = MEMBERS.length + 1;
const NOTES_PER_STEP = 2;
const ACKNOWLEDGED = /goes to|is accepted|Passed to|goes back to work|(Approved|Answered|Retried) by|Merging\./;

export interface Tap {
  card: string;
  label: string;
}

/** What the bot has taken on: what it acknowledged, and what was written in one of its threads. */
export interface Accepted {
  jobs: string[];
  notes: { text: string; task: number }[];
  taps: Tap[];
}

/** The tasks that the user can see, by their threads. */
export function tasksIn(discord: Discord) {
  return discord.threads().map(({ id, name }) => ({ thread: id, task: taskIn(name), job: JOB.exec(name)?.[0] ?? '' }));
}

export function outcomesIn(discord: Discord): string[] {
  return discord.messages(discord.channelId).flatMap(({ content }) => (/#\d+ done/.test(content) ? content : []));
}

export function taskIn(text: string): number {
  return Number(/#(\d+)/.exec(text)?.[1]);
}

export function buttonToTap({ buttons }: MessageView): string | undefined {
  return buttons.find((label) => ['Approve', 'Retry', 'Merge', ...COLOURS].includes(label));
}

/** Keeps the team busy and answers its cards, knowing only what Discord shows. */
export class BusyUser {
  readonly accepted: Accepted = { jobs: [], notes: [], taps: [] };
  readonly #discord: Discord;
  readonly #dice: Dice;
  /** A tap that was acknowledged is never made again, since that would hide its loss. */
  readonly #tapped = new Set<string>();
  #serial = 0;

  constructor(discord: Discord, dice: Dice) {
    this.#discord = discord;
    this.#dice = dice;
  }

  giveWork(): void {
    const finished = new Set(outcomesIn(this.#discord).map(taskIn));
    const known = new Set([...this.accepted.jobs, ...tasksIn(this.#discord).map(({ job }) => job)]);
    if (known.size - finished.size < OPEN_TASKS && this.#dice.chance(30)) void this.#assign();
    // Notes keep step with the work, or a slow machine would fill every inbox to its limit.
    const { jobs, notes, taps } = this.accepted;
    if (notes.length >= NOTES_PER_STEP * (jobs.length + taps.length)) return;
    if (this.#dice.chance(10)) this.#write();
    if (this.#dice.chance(5)) void this.#say();
  }

  answerCards(): void {
    for (const card of this.#discord.messages(this.#discord.channelId)) {
      const label = buttonToTap(card);
      if (label && !this.#tapped.has(card.id) && this.#dice.chance(50)) void this.#tap(card, label);
    }
  }

  async #assign(): Promise<void> {
    const task = `job-${++this.#serial}`;
    if (await acknowledgement(this.#discord.owner.command('assign', { task }))) this.accepted.jobs.push(task);
  }

  #write(): void {
    const target = this.#dice.pick(tasksIn(this.#discord).slice(-OPEN_TASKS));
    if (!target) return;
    const text = `note-${++this.#serial}`;
    this.#discord.owner.write(target.thread, text);
    this.accepted.notes.push({ text, task: target.task });
  }

  async #say(): Promise<void> {
    const text = `note-${++this.#serial}`;
    const answer = await acknowledgement(
      this.#discord.owner.command('say', { member: this.#dice.pick(MEMBERS), text }),
    );
    if (answer) this.accepted.notes.push({ text, task: taskIn(answer) });
  }

  async #tap(card: MessageView, label: string): Promise<void> {
    this.#tapped.add(card.id);
    if (await acknowledgement(this.#discord.owner.tap(card, label))) this.accepted.taps.push({ card: card.id, label });
    else this.#tapped.delete(card.id);
  }
}

/** Unset if the bot refused, or never answered. In the second case it may have acted all the same. */
async function acknowledgement(interaction: Promise<Answer>): Promise<string | undefined> {
  const answer = await interaction.catch(() => undefined);
  return answer && ACKNOWLEDGED.test(answer.content) ? answer.content : undefined;
}
