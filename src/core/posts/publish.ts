import { isDeepStrictEqual } from 'node:util';
import { current, isDraft } from 'immer';
import { DELAYS } from '../limits.ts';
import type { Task } from '../tasks/record.ts';
import type { Team } from '../teams/record.ts';
import { asStored, newId, nextSerial, type Transaction, teamOf } from '../transaction.ts';
import type { Destination } from '../values.ts';
import type { Milestone, Post, TaskLabel, View } from './record.ts';

export const PENDING_THREAD = 'pending';

interface Placement {
  id?: string;
  task?: Task;
  inThread?: boolean;
  userId?: string;
  /** A decision always notifies; an outcome does unless the user has only just heard of another. */
  notify?: 'decision' | 'outcome';
  active?: boolean;
}

/** The only way that anything reaches the user. */
export function publish(tx: Transaction, where: Team | Destination, view: View, placement: Placement = {}): Post {
  const { id = newId(tx, 'p'), task, inThread, notify, active = false } = placement;
  const team = 'id' in where ? where : undefined;
  const userId = placement.userId ?? task?.askedBy.id ?? team?.creator.id;
  const post: Post = {
    id,
    sequence: nextSerial(tx),
    team: team && { id: team.id, name: team.name },
    task: task?.id,
    guildId: where.guildId,
    channelId: where.channelId,
    threadId: inThread ? task?.threadId : undefined,
    language: where.language,
    userId,
    notifies: notify === 'decision' || (notify === 'outcome' && !!userId && claimOutcomeNotice(tx, userId)),
    view: asStored(view),
    revision: 1,
    shown: 0,
    shownAt: 0,
    dueAt: 0,
    active,
  };
  if (inThread && tx.state.posts[openerId(task?.id)]?.shown === 0) post.threadId = PENDING_THREAD;
  tx.state.posts[id] = post;
  return post;
}

/** Edits a card, if what it shows has changed. A minor change waits, so that a busy member costs few edits. */
export function revise(tx: Transaction, post: Post, view: View, isMinor = false): void {
  const next = asStored(view);
  if (isDeepStrictEqual(isDraft(post.view) ? current(post.view) : post.view, next)) return;
  post.view = next;
  if (!isMinor) reviseAtOnce(post);
  else {
    if (post.shown === post.revision) post.dueAt = Math.min(post.shownAt, tx.now) + DELAYS.minorEdit;
    post.revision++;
  }
}

export function reviseAtOnce(post: Post): void {
  post.dueAt = 0;
  post.urgentRevision = ++post.revision;
}

export function markMilestone(tx: Transaction, task: Task, milestone: Milestone): void {
  publish(tx, teamOf(tx, task), { kind: 'milestone', task: labelOf(task), milestone }, { task, inThread: true });
}

export function labelOf({ id, number, title, member, threadId }: Task): TaskLabel {
  return { id, number, title, member, threadId };
}

export function openerId(task: string | undefined): string {
  return `${task}-o`;
}

function claimOutcomeNotice({ state, now }: Transaction, userId: string): boolean {
  const last = state.bot.main.lastOutcomeNotice[userId];
  if (last !== undefined && now - last < DELAYS.outcomeQuiet) return false;
  state.bot.main.lastOutcomeNotice[userId] = now;
  return true;
}

/** A card is not edited for a change too small to show. */
export function toCents(usd: number): number {
  return Math.round(usd * 100) / 100;
}
