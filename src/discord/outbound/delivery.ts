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
/** Discord answers some legal messages with a 500, every time. Such a message must not block its channel for ever. */
const FAILURES = { beforePlain: 5, beforeYielding: 8 };
const PLACE_IS_CLOSED = [Code.UnknownChannel, Code.MissingAccess, Code.ThreadLocked, Code.UnknownMessage];

export interface OutboundDeps extends Pick<Services, 'engine' | 'clock' | 'logger' | 'mask'> {
  api: ChannelApi;
  retry: DiscordRetry;
  channels: KeyedQueues;
  botId: string;
  /** Messages that belong to a post, though the store does not say so yet. */
  claimed: Set<string>;
  deleted: RecentIds;
}

/** One revision of one post, on its way to Discord. */
export class Delivery {
  /** The post as it was when last composed. */
  post: Post;
  readonly #deps: OutboundDeps;
  readonly #context: JobContext<JobOf<'post'>>;
  /** Set once Discord may hold a message whose id the bot never learned. */
  #unsureSince: number | undefined;
  #failures = 0;

  constructor(deps: OutboundDeps, context: JobContext<JobOf<'post'>>) {
    this.#deps = deps;
    this.#context = context;
    this.post = context.current().post;
    this.#unsureSince = this.post.sendingSince;
  }

  /** Edits the post's message, or else sends it to the first place that takes it. Unset if none does. */
  async deliver(): Promise<Address | undefined> {
    const { message, threadId, channelId, userId } = this.post;
    if (message && this.#unsureSince === undefined && (await this.#edit(message))) return message;

    const sent = (threadId && (await this.#send(threadId))) || (await this.#send(channelId));
    if (sent || !userId) return sent;
    const direct = await this.#persist(() => this.#deps.api.directChannel(userId)).catch(ignoreRefusal);
    return direct === undefined ? undefined : this.#send(direct);
  }

  /** An edit does its waiting outside the channel's queue, so that it is never in the way of a new post. */
  async #edit(message: Address): Promise<boolean> {
    const { api, channels, clock } = this.#deps;
    const { channelId } = message;
    const isOld = clock.now() - SnowflakeUtil.timestampFrom(message.id) > HOUR;
    // Edits of old messages have a quota of their own, which shows as a 429 that no header foretold.
    const isOverQuota = (error: unknown): boolean =>
      isOld && error instanceof RateLimitError && error.sublimitTimeout > 0;

    const editInTurn = async (isPlain: boolean): Promise<true> => {
      const editIfAffordable = async (): Promise<boolean> => {
        if (api.scarcity(channelId)) return false;
        await api.edit(message, await this.#compose(isPlain), channelId === this.post.threadId);
        return true;
      };
      while (!(await channels.add(channelId, editIfAffordable, PRIORITY.edit))) await api.scarcity(channelId);
      return true;
    };
    try {
      return (await this.#orPlain((isPlain) => this.#persist(() => editInTurn(isPlain), isOverQuota))) ?? false;
    } catch (error) {
      if (isOverQuota(error)) return false;
      throw error;
    }
  }

  /** A new post holds its channel's queue through an outage, which is what keeps posts in order. */
  #send(channelId: string): Promise<Address | undefined> {
    const isHopeless = (): boolean => this.#failures >= FAILURES.beforeYielding;
    const send = (isPlain: boolean): Promise<Address> =>
      this.#persist(() => this.#sendOnce(channelId, isPlain || this.#failures >= FAILURES.beforePlain), isHopeless);
    return this.#deps.channels.add(channelId, () => this.#orPlain(send), PRIORITY.post);
  }

  async #sendOnce(channelId: string, isPlain: boolean): Promise<Address> {
    const { api, clock, claimed } = this.#deps;
    if (this.post.sendingSince === undefined) await this.#context.submit({ type: 'post-sending', post: this.post.id });
    const message = await this.#compose(isPlain);
    const earlier = await this.#findEarlierSend(channelId, message).catch(ignoreRefusal);
    const sending = { isSilent: !this.#notifies, nonce: this.#nonce(channelId, isPlain) };
    try {
      const { id, content } = earlier ?? (await api.send(channelId, message, sending));
      const address = { channelId, id };
      if (this.#unsureSince !== undefined && content !== message.content) await api.edit(address, message);
      claimed.add(id);
      return address;
    } catch (error) {
      if (!isRefusal(error) && !(error instanceof RateLimitError)) {
        this.#unsureSince ??= this.post.sendingSince ?? clock.now();
        this.#failures++;
      }
      throw error;
    }
  }

  async #findEarlierSend(
    channelId: string,
    { content }: Message,
  ): Promise<{ id: string; content: string } | undefined> {
    if (this.#unsureSince === undefined) return undefined;
    const { api, engine, botId, claimed } = this.#deps;
    const after = SnowflakeUtil.generate({ timestamp: Math.floor(this.#unsureSince - CLOCK_SKEW) });
    for await (const message of api.history(channelId, String(after))) {
      if (message.author.id !== botId || !isSendOf(message, this.post.id, content)) continue;
      if (!claimed.has(message.id) && !(await engine.find('routes', message.id))) return message;
    }
    return undefined;
  }

  /** Unset if Discord refuses the plain form too, or would refuse anything in that place. */
  async #orPlain<T>(attempt: (isPlain: boolean) => Promise<T>): Promise<T | undefined> {
    for (const isPlain of [false, true]) {
      try {
        return await attempt(isPlain);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        this.#deps.logger.warn({ post: this.post.id, code: error.code, isPlain }, 'Discord refused a post');
        if (isRefusal(error, ...PLACE_IS_CLOSED)) break;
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

  /** A card that is posted anew has been heard of before. */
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

  #persist<T>(request: () => Promise<T>, isHopeless?: (error: Error) => boolean): Promise<T> {
    return this.#deps.retry.persist(request, this.#context.signal, isHopeless);
  }
}

/**
 * Whether a message of the bot's is an earlier send of this post. History does not give nonces back, and the post may
 * have changed since, so it is known by the id in its buttons or, if it has none, by its first line.
 */
export function isSendOf(message: APIMessage, postId: string, content: string): boolean {
  if (message.type !== MessageType.Default) return false;
  const named = postIdInButtons(message);
  return named ? named === postId : firstLine(message.content) === firstLine(content);
}

/** The plain form of a message differs by the zero-width spaces that break its links. */
function firstLine(content: string): string | undefined {
  return content.split('\n', 1)[0]?.replaceAll('\u200b', '').trim();
}
