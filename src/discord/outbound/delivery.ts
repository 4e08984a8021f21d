import { createHash } from 'node:crypto';
import { type APIMessage, RESTJSONErrorCodes as Code, MessageType, RateLimitError, SnowflakeUtil } from 'discord.js';
import { HOUR, MINUTE } from '../../core/limits.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { Post } from '../../core/posts/record.ts';
import { postIdInButtons } from '../cards/custom-id.ts';
import { cardOf } from '../cards/post.ts';
import { type Address, type ChannelApi, PRIORITY } from '../connection/channel-api.ts';
import type { KeyedQueues, RecentIds } from '../connection/collections.ts';
import { ignoreRefusal, isRefusal } from '../connection/errors.ts';
import type { DiscordRetry } from '../connection/retry.ts';
import type { Services } from '../inbound/context.ts';
import { compose, type Message } from './compose.ts';

/** How far this machine's clock may be ahead of Discord's. */
const CLOCK_SKEW = 5 * MINUTE;
/**
 * Discord answers some legal messages with a 500, every time. After this many failures, the plain form is
 * tried, and then the job fails so that the channel's other posts can go first.
 */
const FAILURES = { beforePlain: 5, beforeRequeue: 8 };
const CHANNEL_UNUSABLE = [Code.UnknownChannel, Code.MissingAccess, Code.ThreadLocked, Code.UnknownMessage];

export interface OutboundDeps extends Pick<Services, 'engine' | 'clock' | 'logger' | 'mask'> {
  api: ChannelApi;
  retry: DiscordRetry;
  channels: KeyedQueues;
  botId: string;
  /** Ids of messages that were sent but are not stored yet, so that no other post takes one for its own. */
  unrecorded: Set<string>;
  deleted: RecentIds;
}

/** One revision of one post, on its way to Discord. */
export class Delivery {
  /** The post as it was when last composed. */
  post: Post;
  readonly #deps: OutboundDeps;
  readonly #context: JobContext<JobOf<'post'>>;
  /** Set when a send had no clear result, so that the message may exist although the bot lacks its id. */
  #maybeSentSince: number | undefined;
  #failures = 0;

  constructor(deps: OutboundDeps, context: JobContext<JobOf<'post'>>) {
    this.#deps = deps;
    this.#context = context;
    this.post = context.current().post;
    this.#maybeSentSince = this.post.sendingSince;
  }

  /** Edits the post's message, or else sends it to its thread, its channel or its user. Unset if all refuse it. */
  async deliver(): Promise<Address | undefined> {
    const { message, threadId, channelId, userId } = this.post;
    if (message && this.#maybeSentSince === undefined && (await this.#edit(message))) return message;
    // Taking a button off an old card is no reason to post that card again.
    if (message && this.post.isTeamGone && this.#maybeSentSince === undefined) return message;

    const sent = (threadId && (await this.#send(threadId))) || (await this.#send(channelId));
    if (sent || !userId) return sent;
    const direct = await this.#withRetries(() => this.#deps.api.openDirect(userId)).catch(ignoreRefusal);
    return direct === undefined ? undefined : this.#send(direct.id);
  }

  /** An edit waits for quota and retries outside the channel's queue, so that it never delays a new post. */
  async #edit(message: Address): Promise<boolean> {
    const { api, channels, clock } = this.#deps;
    const { channelId } = message;
    const isOld = clock.now() - SnowflakeUtil.timestampFrom(message.id) > HOUR;
    // Edits of old messages have a separate quota. No header reports it, so the first sign is a 429.
    const isOverQuota = (error: unknown): boolean =>
      isOld && !this.post.isTeamGone && error instanceof RateLimitError && error.sublimitTimeout > 0;

    const editWhenAllowed = async (isPlain: boolean): Promise<true> => {
      const editIfQuotaLeft = async (): Promise<boolean> => {
        if (api.quotaReset(channelId)) return false;
        await api.edit(message, await this.#compose(isPlain), channelId === this.post.threadId);
        return true;
      };
      while (!(await channels.add(channelId, editIfQuotaLeft, PRIORITY.edit))) await api.quotaReset(channelId);
      return true;
    };
    try {
      return (
        (await this.#orPlain((isPlain) => this.#withRetries(() => editWhenAllowed(isPlain), isOverQuota))) ?? false
      );
    } catch (error) {
      if (isOverQuota(error)) return false;
      throw error;
    }
  }

  /** A new post holds its channel's queue through an outage, which is what keeps posts in order. */
  #send(channelId: string): Promise<Address | undefined> {
    const shouldGiveUp = (): boolean => this.#failures >= FAILURES.beforeRequeue;
    const send = (isPlain: boolean): Promise<Address> =>
      this.#withRetries(
        () => this.#sendOnce(channelId, isPlain || this.#failures >= FAILURES.beforePlain),
        shouldGiveUp,
      );
    return this.#deps.channels.add(channelId, () => this.#orPlain(send), PRIORITY.post);
  }

  async #sendOnce(channelId: string, isPlain: boolean): Promise<Address> {
    const { api, clock, unrecorded } = this.#deps;
    if (this.post.sendingSince === undefined) await this.#context.submit({ type: 'post-sending', post: this.post.id });
    const message = await this.#compose(isPlain);
    const earlier = await this.#findEarlierSend(channelId, message).catch(ignoreRefusal);
    const sending = { isSilent: !this.#notifies, nonce: this.#nonce(channelId, isPlain) };
    try {
      const { id, content } = earlier ?? (await api.send(channelId, message, sending));
      const address = { channelId, id };
      if (this.#maybeSentSince !== undefined && content !== message.content) await api.edit(address, message);
      unrecorded.add(id);
      return address;
    } catch (error) {
      if (!isRefusal(error) && !(error instanceof RateLimitError)) {
        this.#maybeSentSince ??= this.post.sendingSince ?? clock.now();
        this.#failures++;
      }
      throw error;
    }
  }

  async #findEarlierSend(
    channelId: string,
    { content }: Message,
  ): Promise<{ id: string; content: string } | undefined> {
    if (this.#maybeSentSince === undefined) return undefined;
    const { api, engine, botId, unrecorded } = this.#deps;
    const after = SnowflakeUtil.generate({ timestamp: Math.floor(this.#maybeSentSince - CLOCK_SKEW) });
    for await (const message of api.history(channelId, String(after))) {
      if (message.author.id !== botId || !isSendOf(message, this.post.id, content)) continue;
      if (!unrecorded.has(message.id) && !(await engine.find('routes', message.id))) return message;
    }
    return undefined;
  }

  /** Tries the full message, then the plain form. Unset if Discord refuses both, or if the channel cannot be used. */
  async #orPlain<T>(attempt: (isPlain: boolean) => Promise<T>): Promise<T | undefined> {
    for (const isPlain of [false, true]) {
      try {
        return await attempt(isPlain);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        this.#deps.logger.warn({ post: this.post.id, code: error.code, isPlain }, 'Discord refused a post');
        if (isRefusal(error, ...CHANNEL_UNUSABLE)) break;
      }
    }
    return undefined;
  }

  #compose(isPlain: boolean): Promise<Message> {
    this.#context.signal.throwIfAborted();
    this.post = this.#context.current().post;
    const { language, notifies, userId, message } = this.post;
    const mention = notifies && (!message || this.#isEditing) ? userId : undefined;
    return compose(cardOf(this.post), { language, mask: this.#deps.mask, mention, isPlain });
  }

  /** A card that is posted again does not notify the user a second time. */
  get #notifies(): boolean {
    return this.post.notifies && !this.post.message;
  }

  /** An edit keeps the mention that the card was sent with, and notifies nobody. */
  get #isEditing(): boolean {
    return this.post.sendingSince === undefined;
  }

  /** The same across retries and restarts, and different for a card that replaces a deleted one. */
  #nonce(channelId: string, isPlain: boolean): string {
    const { id, shown } = this.post;
    return createHash('sha256').update([id, shown, channelId, isPlain].join()).digest('base64url').slice(0, 25);
  }

  #withRetries<T>(request: () => Promise<T>, shouldGiveUp?: (error: Error) => boolean): Promise<T> {
    return this.#deps.retry.run(request, this.#context.signal, shouldGiveUp);
  }
}

/**
 * Whether one of the bot's messages is an earlier send of this post. History has no nonces, and the post may have
 * changed since. So this compares the id in the buttons or, if there are none, the first line.
 */
function isSendOf(message: APIMessage, postId: string, content: string): boolean {
  if (message.type !== MessageType.Default) return false;
  const named = postIdInButtons(message);
  return named ? named === postId : firstLine(message.content) === firstLine(content);
}

/** The plain form of a message differs by the zero-width spaces that break its links. */
function firstLine(content: string): string | undefined {
  return content.split('\n', 1)[0]?.replaceAll('\u200b', '').trim();
}
