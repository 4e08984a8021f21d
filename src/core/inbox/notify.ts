import { localTime } from '../budget/record.ts';
import { DELAYS } from '../limits.ts';
import type { Post } from '../posts/record.ts';
import { reviseSoon } from '../posts/revise.ts';
import type { Transaction } from '../transaction.ts';
import { find, keepNewest } from '../transaction.ts';
import type { User } from '../values.ts';
import { entryOfPost } from './entries.ts';
import type { Notifications } from './record.ts';

const MISSED_KEPT = 20;

/** Whether a new post may ring the user's phone. If not, they hear of it another way. */
export function claimNotification(tx: Transaction, post: Post, kind: 'decision' | 'outcome'): boolean {
  if (!post.userId) return kind === 'decision';
  const own = notificationsOf(tx, post.userId);
  const morning = endOfQuietHours(tx);
  if (morning !== undefined) {
    postpone(own, 'morning', morning, post);
    return false;
  }
  if (kind === 'decision') return true;

  const { burst } = own;
  const first = burst?.post && tx.now - burst.at < DELAYS.outcomeQuiet ? find(tx, 'posts', burst.post) : undefined;
  if (!first) {
    own.burst = { at: tx.now, post: post.id };
    return true;
  }
  first.followers ??= [];
  keepNewest(first.followers, entryOfPost(post), MISSED_KEPT);
  reviseSoon(tx, first);
  postpone(own, 'reminder', tx.now + DELAYS.reminder, post);
  return false;
}

/** A user who has acted since a notification has seen it, so what comes next is news again. */
export function noteActivity({ state }: Transaction, user: User): void {
  const own = state.bot.main.notifications[user.id];
  if (own?.burst) own.burst = undefined;
  if (own?.pending?.cause === 'reminder') own.pending = undefined;
}

export function notificationsOf({ state }: Transaction, userId: string): Notifications {
  state.bot.main.notifications[userId] ??= {};
  return state.bot.main.notifications[userId];
}

export function postpone(own: Notifications, cause: 'reminder' | 'morning', at: number, post?: Post): void {
  if (!own.pending || cause === 'morning') own.pending = { at, cause, missed: own.pending?.missed ?? [] };
  // The others are in the inbox for as long as they matter.
  if (post && ['outcome', 'script', 'closed'].includes(post.view.kind) && !post.active)
    keepNewest(own.pending.missed, entryOfPost(post), MISSED_KEPT);
}

/** Unset unless it is within the quiet hours now. */
export function endOfQuietHours({ state, now }: Pick<Transaction, 'state' | 'now'>): number | undefined {
  const { quietHours } = state.bot.main.runtime;
  if (!quietHours) return undefined;
  const { from, to } = quietHours;
  const time = localTime(now);
  const minute = time.hour * 60 + time.minute;
  if (from < to ? minute < from || minute >= to : minute < from && minute >= to) return undefined;
  const end = time
    .toPlainDate()
    .add({ days: minute < to ? 0 : 1 })
    .toPlainDateTime({ hour: Math.floor(to / 60), minute: to % 60 });
  // When the clocks go back, the end may come round twice.
  return (['compatible', 'later'] as const)
    .map((disambiguation) => end.toZonedDateTime(time.timeZoneId, { disambiguation }).epochMilliseconds)
    .find((at) => at > now);
}
