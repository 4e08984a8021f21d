import type { EventOf, Receipt, UserEvent } from '../events.ts';
import { DELAYS } from '../limits.ts';
import { find, IGNORED, OK, type Rules, type Transaction } from '../transaction.ts';
import { PENDING_THREAD } from './publish.ts';
import type { Post, PostEvent } from './record.ts';
import { retireCard, reviseAtOnce } from './revise.ts';

export const POST_RULES: Rules<PostEvent> = {
  'post-sending': markSending,
  'post-placed': markPlaced,
  'post-shown': markShown,
  'post-lost': postAgain,
  'caught-up': (tx, event) => (advanceCursor(tx, event) ? OK : IGNORED),
};

export function markSending(tx: Transaction, event: EventOf<'post-sending'>): Receipt {
  const post = tx.state.posts[event.post];
  if (!post) return IGNORED;
  post.sendingSince ??= tx.now;
  return OK;
}

export function markPlaced(tx: Transaction, event: EventOf<'post-placed'>): Receipt {
  const post = tx.state.posts[event.post];
  if (!post) return IGNORED;
  recordMessage(tx, post, event.message);
  return OK;
}

export function markShown(tx: Transaction, { post: id, revision, message, threadId }: EventOf<'post-shown'>): Receipt {
  const post = tx.state.posts[id];
  if (!post) return IGNORED;
  recordMessage(tx, post, message);
  if (post.view.kind === 'opener' && post.shown === 0) enterThread(tx, post.view.task.id, threadId);
  post.shown = Math.max(post.shown, revision);
  post.shownAt = tx.now;
  // If only minor changes came during the edit, the next edit can wait.
  if (post.shown >= (post.urgentRevision ?? 0)) post.dueAt = tx.now + DELAYS.minorEdit;
  if (post.isTeamGone && post.earlierCard) {
    retireCard(tx, post.earlierCard);
    post.earlierCard = '';
  }
  return OK;
}

export function postAgain(tx: Transaction, event: EventOf<'post-lost'>): Receipt {
  const post = tx.state.posts[event.post];
  if (!post?.active || !post.message) return IGNORED;
  post.message = undefined;
  post.notifies = false;
  reviseAtOnce(post);
  return OK;
}

function recordMessage(tx: Transaction, post: Post, message: Post['message']): void {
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

/** False if the message has been dealt with already. */
export function advanceCursor(tx: Transaction, { channelId, messageId }: NonNullable<UserEvent['source']>): boolean {
  const isNew = BigInt(messageId) > BigInt(find(tx, 'cursors', channelId)?.messageId ?? 0);
  if (isNew) tx.state.cursors[channelId] = { messageId };
  return isNew;
}
