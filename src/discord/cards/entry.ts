import type { Entry } from '../../core/inbox/record.ts';
import type { Post } from '../../core/posts/record.ts';
import { taskNumbers } from '../../language/phrasing.ts';
import type { Wording } from '../../language/wording.ts';
import type { Span } from './card.ts';
import { dotted, present, short } from './card.ts';
import { TOPIC_ICONS } from './decision.ts';

const ICONS: Record<Entry['kind'], string> = {
  ...TOPIC_ICONS,
  failing: '❌',
  disputed: '🔍',
  refused: '⚠️',
  result: '✅',
  paused: '⏸️',
  held: '⏸️',
  done: '📬',
  notice: '📣',
  closed: '🏁',
};

/** Whose it is and what it needs, such as `✅ web #3 ready to merge`. */
export function entryLabel({ kind, team, tasks }: Entry, t: Wording): string {
  const numbers = tasks.length > 1 ? `#${tasks[0]} (+${tasks.length - 1})` : taskNumbers(tasks);
  return present([ICONS[kind], team.name, numbers, t.inbox.kinds[kind]]).join(' ');
}

export function entrySpans(entry: Entry, t: Wording): Span[] {
  return dotted(entryLabel(entry, t), entry.subject && short(entry.subject, 40));
}

/** For a card that everyone in the channel reads. They may not be allowed into the channel that the entry is from. */
export function publicEntrySpans(entry: Entry, { channelId }: Post, t: Wording): Span[] {
  if (entry.channelId === channelId) return entrySpans(entry, t);
  return dotted(`${ICONS[entry.kind]} ${t.inbox.kinds[entry.kind]}`, { channelId: entry.channelId });
}
