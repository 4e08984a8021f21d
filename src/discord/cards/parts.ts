import { type APIButtonComponentWithCustomId, ButtonStyle, ComponentType, messageLink } from 'discord.js';
import type { CheckFailure } from '../../core/checks/record.ts';
import type { Post, TaskLabel, Waiters } from '../../core/posts/record.ts';
import type { TaskStateKind } from '../../core/tasks/record.ts';
import type { Artifact } from '../../core/values.ts';
import type { Wording } from '../../language/wording.ts';
import type { Attachment } from './card.ts';
import {
  type Card,
  code,
  dotted,
  type Line,
  line,
  type Maybe,
  type Passage,
  quote,
  type Span,
  short,
  textFile,
  verbatim,
} from './card.ts';
import { type Tap, writeCustomId } from './custom-id.ts';

export type Button = APIButtonComponentWithCustomId;
export type ButtonName = keyof Wording['cards']['buttons'];

/** How much of a passage a card shows. A phone fits about 40 characters on a line. */
export const ROOM = {
  glance: { characters: 300, lines: 3 },
  paragraph: { characters: 700, lines: 10 },
  page: { characters: 1700, lines: 60 },
};

export const STATE_ICONS: Record<TaskStateKind, string> = {
  queued: '⏳',
  preparing: '🔧',
  working: '🔧',
  asking: '✋',
  executing: '🔧',
  polling: '⏱️',
  checking: '🧪',
  reviewing: '🔍',
  merging: '🔀',
  blocked: '⛔',
  failing: '❌',
  done: '✅',
  cancelled: '🚫',
};

const STYLES: Partial<Record<ButtonName, Button['style']>> = {
  approve: ButtonStyle.Success,
  start: ButtonStyle.Success,
  confirm: ButtonStyle.Success,
  merge: ButtonStyle.Success,
  'merge-pr': ButtonStyle.Success,
  retry: ButtonStyle.Primary,
  raise: ButtonStyle.Primary,
  resume: ButtonStyle.Primary,
  switch: ButtonStyle.Primary,
  begin: ButtonStyle.Primary,
  deny: ButtonStyle.Danger,
  stop: ButtonStyle.Danger,
  force: ButtonStyle.Danger,
  outside: ButtonStyle.Danger,
  'merge-anyway': ButtonStyle.Danger,
};

export function button(name: ButtonName, tap: Tap, t: Wording): Button {
  return labelledButton(t.cards.buttons[name], tap, STYLES[name]);
}

export function labelledButton(label: string, tap: Tap, style: Button['style'] = ButtonStyle.Secondary): Button {
  return { type: ComponentType.Button, style, label, custom_id: writeCustomId(tap) };
}

export function taskName({ number, title }: Pick<TaskLabel, 'number' | 'title'>, length = 50): Span {
  return short(`#${number} ${title}`, length);
}

/** The team and task that a card is about. Discord shows a link to a task's thread as the task's name. */
export function origin({ team }: Post, task: TaskLabel | undefined): Span[] {
  return dotted(team?.name, task && (task.threadId ? { channelId: task.threadId } : taskName(task)));
}

/** A link to another message in the same channel. */
export function cardLink({ guildId, channelId }: Post, messageId: string | undefined, t: Wording): Maybe<Span> {
  return messageId && { url: messageLink(channelId, messageId, guildId), label: t.cards.open };
}

export function speakerOf(member: string | undefined, t: Wording): string {
  return t.cards.speaker(member ?? t.cards.someone);
}

/** Links as lines, and files as attachments. */
export function artifactParts(artifacts: Artifact[] = []): Card {
  return {
    blocks: artifacts.map((artifact) => 'url' in artifact && line('🔗 ', artifact)),
    files: artifacts.filter((artifact) => 'path' in artifact),
  };
}

const NAMES_SHOWN = 3;

/** The first few of `count` paths or packages. */
export function names(items: string[], count = items.length): Span[] {
  const shown = items.slice(0, NAMES_SHOWN).flatMap((item, index) => [index === 0 ? ' ' : ', ', code(item, 60)]);
  return count > NAMES_SHOWN ? [...shown, ` (+${count - NAMES_SHOWN})`] : shown;
}

export function findingsQuote(from: string, findings: string[], room: Passage['room'], t: Wording): Passage {
  const text = findings.length > 1 ? findings.map((finding) => `• ${finding}`).join('\n') : findings.join('');
  return quote(text, { speaker: speakerOf(from, t), room, fileName: 'review.md' });
}

export function waitersLine(waiters: Waiters | undefined, t: Wording): Maybe<Line> {
  return (
    waiters && (waiters.plan || waiters.tasks.length > 0) && line(`⏳ ${t.cards.waiters(waiters.tasks, waiters.plan)}`)
  );
}

/** The end of a check's output, where its reason is. Stack frames and blank lines would push that out of sight. */
export function outputEnd({ output }: CheckFailure): Passage {
  return verbatim(output.replace(/^(\s+at .*|\s*)(\n|$)/gm, '').trim(), {
    room: { characters: 400, lines: 8 },
    keep: 'end',
  });
}

export function wholeOutput({ output, log }: CheckFailure): Attachment {
  return log ?? textFile('output.txt', output);
}
