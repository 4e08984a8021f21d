import { isDeepStrictEqual } from 'node:util';
import { current, isDraft } from 'immer';
import { DELAYS } from '../limits.ts';
import type { Transaction } from '../transaction.ts';
import { asStored, find } from '../transaction.ts';
import type { Post, View } from './record.ts';

/** Edits a card, if what it shows has changed. */
export function revise(tx: Transaction, post: Post, view: View, isMinor = false): void {
  const next = asStored(view);
  if (isDeepStrictEqual(isDraft(post.view) ? current(post.view) : post.view, next)) return;
  post.view = next;
  if (isMinor) reviseSoon(tx, post);
  else reviseAtOnce(post);
}

/** A minor change waits, so that a busy member costs few edits. */
export function reviseSoon(tx: Transaction, post: Post): void {
  if (post.shown === post.revision) post.dueAt = Math.min(post.shownAt, tx.now) + DELAYS.minorEdit;
  post.revision++;
}

export function reviseAtOnce(post: Post): void {
  post.dueAt = 0;
  post.urgentRevision = ++post.revision;
}

/** Takes a deleted team's buttons off a card. The card before it follows once this one is shown, so they go one at a time. */
export function retireCard(tx: Transaction, id: string | undefined): void {
  const post = id ? find(tx, 'posts', id) : undefined;
  if (!post) return;
  post.isTeamGone = true;
  reviseAtOnce(post);
}
