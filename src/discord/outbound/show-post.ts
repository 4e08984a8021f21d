import { HOUR, MINUTE } from '../../core/limits.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { Post } from '../../core/posts/record.ts';
import { sleep } from '../../system/clock.ts';
import { type Address, PRIORITY } from '../connection/channel-api.ts';
import { ignoreRefusal, stackOf } from '../connection/errors.ts';
import { postAt } from '../inbound/routing.ts';
import { Delivery, type OutboundDeps } from './delivery.ts';
import { writeLabel } from './markdown.ts';

const THREAD_NAME_LENGTH = 100;
const RETRY_REFUSED_MS = 10 * MINUTE;
const RETRY_OUTCOME_FOR_MS = 7 * 24 * HOUR;

/** Brings a post's message up to date, and records where it is. */
export async function showPost(deps: OutboundDeps, context: JobContext<JobOf<'post'>>): Promise<void> {
  const { api, logger, unrecorded, clock } = deps;
  const previous = context.current().post.message;
  const delivery = new Delivery(deps, context);
  const message = await delivery.deliver();
  const { post } = delivery;
  if (!message && mustBeRetried(post, clock.now())) {
    logger.error({ post: post.id, kind: post.view.kind }, 'Discord takes a post nowhere; it will be tried again');
    // The post is still not shown, so the engine starts this job again when it returns.
    return sleep(clock, RETRY_REFUSED_MS, context.signal);
  }
  if (!message) logger.error({ post: post.id, kind: post.view.kind }, 'gave up on a post that Discord took nowhere');

  try {
    const threadId = message && (await threadFor(post, message, deps, context));
    await context.submit({ type: 'post-shown', post: post.id, revision: post.revision, message, threadId });
  } finally {
    if (message) unrecorded.delete(message.id);
  }
  // The message may have been deleted before its id was stored.
  if (message && deps.deleted.has(message.id)) await handleDeletion(deps, message.id);
  if (previous && message && previous.id !== message.id) {
    api.delete(previous).catch((error) => logger.debug({ reason: stackOf(error) }, 'left an outdated card in place'));
  }
}

/** If someone deletes a card that is still active, it is posted again. */
export async function handleDeletion({ engine, deleted }: OutboundDeps, messageId: string): Promise<void> {
  deleted.add(messageId);
  const post = await postAt(engine, messageId);
  if (post?.active && post.message?.id === messageId) await engine.submit({ type: 'post-lost', post: post.id });
}

/** An open decision blocks work, and an outcome's card has the only Merge button. `sequence` is the creation time. */
function mustBeRetried({ view, shown, sequence }: Post, now: number): boolean {
  if (view.kind === 'decision') return !view.resolution;
  return view.kind === 'outcome' && shown === 0 && now - sequence < RETRY_OUTCOME_FOR_MS;
}

/** Unset if Discord refuses the thread: the task's posts then go to the channel. */
async function threadFor(
  { id, view, channelId }: Post,
  message: Address,
  { api, channels, retry, mask }: OutboundDeps,
  { submit, signal }: JobContext<JobOf<'post'>>,
): Promise<string | undefined> {
  if (view.kind !== 'opener' || message.channelId !== channelId) return undefined;
  // Stored before the thread exists, so that a message written in it can always be traced to its task.
  await submit({ type: 'post-placed', post: id, message });
  const name = writeLabel(`#${view.task.number} ${view.task.title}`, THREAD_NAME_LENGTH, mask);
  // In the channel's queue, since it may draw on the same quota as the channel's posts.
  const start = (): Promise<string> => channels.add(channelId, () => api.startThread(message, name), PRIORITY.post);
  return retry.run(start, signal).catch(ignoreRefusal);
}
