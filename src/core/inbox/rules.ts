import { refuse } from '../errors.ts';
import { publish } from '../posts/publish.ts';
import { revise } from '../posts/revise.ts';
import type { Rules, Transaction, Update } from '../transaction.ts';
import { asStored, find, IGNORED, OK } from '../transaction.ts';
import { inboxOf } from './entries.ts';
import { endOfQuietHours, notificationsOf, postpone } from './notify.ts';
import type { Entry, InboxEvent } from './record.ts';

const LISTED = 8;

export const INBOX_RULES: Rules<InboxEvent> = {
  remind(tx, event) {
    const decision = tx.state.decisions[event.decision];
    if (decision?.remindAt === undefined) return IGNORED;
    summarise(tx, decision.user.id);
    return OK;
  },
  'summary-due'(tx, { user }) {
    if (!tx.state.bot.main.notifications[user]?.pending) return IGNORED;
    summarise(tx, user);
    return OK;
  },
};

/** One notification for all that waits for a user, however many things have come due. */
function summarise(tx: Transaction, userId: string): void {
  const own = notificationsOf(tx, userId);
  for (const decision of Object.values(tx.state.decisions)) {
    if (decision.user.id === userId && !decision.withLead) decision.remindAt = undefined;
  }
  const morning = endOfQuietHours(tx);
  if (morning !== undefined) {
    postpone(own, 'morning', morning);
    return;
  }
  const { cause, missed: news } = asStored(own.pending ?? { cause: 'reminder' as const, missed: [] });
  own.pending = undefined;
  const waiting = inboxOf(tx.state).filter((waits) => waits.userId === userId);
  const [first = news.at(-1)] = waiting;
  // A reminder is only worth a notification if something waits.
  if (!first || (cause === 'reminder' && waiting.length === 0)) return;

  const earlier = tx.state.posts[own.summary ?? ''];
  if (earlier?.view.kind === 'summary') {
    earlier.active = false;
    revise(tx, earlier, { ...earlier.view, ...listing([]), news: [], isReplaced: true });
  }
  const { guildId, channelId, language } =
    tx.state.teams[first.team.id] ?? find(tx, 'posts', first.id) ?? refuse({ code: 'team-deleted' });
  const view = { kind: 'summary', cause, ...listing(waiting), news } as const;
  const active = waiting.length > 0;
  const { id } = publish(tx, { guildId, channelId, language }, view, { userId, notify: 'decision', active });
  own.summary = active ? id : undefined;
}

/** A summary loses each line as it is dealt with. It gains none: what is new has its own notification. */
export function refreshSummaries(tx: Transaction, { state, isMinor }: Update): void {
  if (isMinor) return;
  for (const [userId, { summary = '' }] of Object.entries(state.bot.main.notifications)) {
    const [view, post] = [state.posts[summary]?.view, tx.state.posts[summary]];
    if (view?.kind !== 'summary' || !post) continue;
    const covered = new Set(view.covers);
    const waiting = inboxOf(state).filter(({ id }) => covered.has(id));
    post.active = waiting.length > 0;
    revise(tx, post, { ...view, ...listing(waiting) }, post.active);
    if (!post.active) notificationsOf(tx, userId).summary = undefined;
  }
}

/** The quiet hours may have been changed or switched off since they began. */
export function reviewQuietHours(tx: Transaction): void {
  for (const { pending } of Object.values(tx.state.bot.main.notifications)) {
    if (pending?.cause === 'morning') pending.at = endOfQuietHours(tx) ?? tx.now;
  }
}

function listing(waiting: Entry[]): { covers: string[]; entries: Entry[] } {
  return { covers: waiting.map(({ id }) => id), entries: waiting.slice(0, LISTED) };
}
