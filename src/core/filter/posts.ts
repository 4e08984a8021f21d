import { isDeepStrictEqual } from 'node:util';
import { current, isDraft } from 'immer';
import type { EventOf, Receipt, Venue } from '../events.ts';
import { DELAYS } from '../limits.ts';
import type { Milestone, Post, TaskLabel, View } from '../records/post.ts';
import type { Task } from '../records/task.ts';
import type { Team } from '../records/team.ts';
import { asStored, find, IGNORED, newId, nextSerial, OK, type Transaction, teamOf } from '../transaction.ts';

export const PENDING_THREAD = 'pending';

interface Placement {
  id?: string;
  task?: Task;
  inThread?: boolean;
  userId?: string;
  /** A decision always notifies; an outcome does unless the user has only just heard of another. */
  notify?: 'decision' | 'outcome';
  pinned?: boolean;
}

/** The only way that anything reaches the user. */
export function publish(tx: Transaction, where: Team | Venue, view: View, placement: Placement = {}): Post {
  const { id = newId(tx, 'p'), task, inThread, notify, pinned = false } = placement;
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
    pinned,
  };
  if (inThread && tx.state.posts[openerId(task?.id)]?.shown === 0) post.threadId = PENDING_THREAD;
  tx.state.posts[id] = post;
  return post;
}

/** Edits a card, if what it shows has changed. Chatter waits, so that a busy member costs few edits. */
export function revise(tx: Transaction, post: Post, view: View, isChatter = false): void {
  const next = asStored(view);
  if (isDeepStrictEqual(isDraft(post.view) ? current(post.view) : post.view, next)) return;
  post.view = next;
  if (!isChatter) reviseAtOnce(post);
  else {
    if (post.shown === post.revision) post.dueAt = Math.min(post.shownAt, tx.now) + DELAYS.cardChatter;
    post.revision++;
  }
}

export function reviseAtOnce(post: Post): void {
  post.dueAt = 0;
  post.pressing = ++post.revision;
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

export function postSending(tx: Transaction, event: EventOf<'post-sending'>): Receipt {
  const post = tx.state.posts[event.post];
  if (!post) return IGNORED;
  post.sendingSince ??= tx.now;
  return OK;
}

export function postPlaced(tx: Transaction, event: EventOf<'post-placed'>): Receipt {
  const post = tx.state.posts[event.post];
  if (!post) return IGNORED;
  place(tx, post, event.message);
  return OK;
}

export function postShown(tx: Transaction, { post: id, revision, message, threadId }: EventOf<'post-shown'>): Receipt {
  const post = tx.state.posts[id];
  if (!post) return IGNORED;
  place(tx, post, message);
  if (post.view.kind === 'opener' && post.shown === 0) enterThread(tx, post.view.task.id, threadId);
  post.shown = Math.max(post.shown, revision);
  post.shownAt = tx.now;
  // Chatter that came during the edit waits its turn like any other.
  if (post.shown >= (post.pressing ?? 0)) post.dueAt = tx.now + DELAYS.cardChatter;
  return OK;
}

export function postLost(tx: Transaction, event: EventOf<'post-lost'>): Receipt {
  const post = tx.state.posts[event.post];
  if (!post?.pinned || !post.message) return IGNORED;
  post.message = undefined;
  post.notifies = false;
  reviseAtOnce(post);
  return OK;
}

function place(tx: Transaction, post: Post, message: Post['message']): void {
  if (message && message.id !== post.message?.id) tx.state.routes[message.id] = { post: post.id };
  post.message = message;
  post.sendingSince = undefined;
}

/** Releases the posts that waited for a task's thread. Without one, they go to the channel. */
function enterThread(tx: Transaction, taskId: string, threadId: string | undefined): void {
  const task = find(tx, 'tasks', taskId);
  if (task) task.threadId = threadId;
  for (const post of Object.values(tx.state.posts)) {
    if (post.task === taskId && post.threadId === PENDING_THREAD) post.threadId = threadId;
  }
}

function claimOutcomeNotice({ state, now }: Transaction, userId: string): boolean {
  const last = state.bot.main.lastOutcomeNotice[userId];
  if (last !== undefined && now - last < DELAYS.outcomeQuiet) return false;
  state.bot.main.lastOutcomeNotice[userId] = now;
  return true;
}
