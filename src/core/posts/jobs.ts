import type { JobBase } from '../jobs.ts';
import type { State } from '../state.ts';
import { PENDING_THREAD } from './publish.ts';
import type { Post } from './record.ts';

/** Sends or edits the post's message, and submits `post-shown`. */
export type PostJob = JobBase & { kind: 'post'; post: Post };

export function postJobs(state: State): PostJob[] {
  return Object.values(state.posts)
    .filter((post) => post.shown < post.revision && post.threadId !== PENDING_THREAD)
    .sort((a, b) => a.sequence - b.sequence)
    .map((post) => ({
      kind: 'post',
      id: `post:${post.id}:${post.shown}`,
      queue: `post:${post.id}`,
      at: post.dueAt,
      post,
    }));
}
