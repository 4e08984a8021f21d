import { setTimeout as delay } from 'node:timers/promises';
import {
  type APIDMChannel,
  type APIMessage,
  MessageFlags,
  type REST,
  RESTEvents,
  RESTJSONErrorCodes,
  type RESTPostAPIChannelMessageJSONBody,
  type RequestData,
  type ResponseLike,
  Routes,
  ThreadAutoArchiveDuration,
} from 'discord.js';
import PQueue from 'p-queue';
import { SECOND } from '../../core/limits.ts';
import type { Message } from '../outbound/compose.ts';
import { isRefusal } from './errors.ts';

const PAGE_SIZE = 100;
/**
 * Discord allows 50 requests a second. discord.js would send all 50 at once, and network delay can then put two such
 * bursts into the same second. Small bursts stay under the limit even so.
 */
const PACE = { interval: SECOND / 5, intervalCap: 8, strict: true };
/** A waiting edit blocks its channel's queue. Edits in threads go last, because no decision is posted in a thread. */
export const PRIORITY = { post: 1, edit: 0, editInThread: -1 };
const RESET_MARGIN_MS = 50;

export interface Address {
  channelId: string;
  id: string;
}

interface Sending {
  isSilent: boolean;
  /** For a few minutes, a second send with the same nonce returns the first message and creates no duplicate. */
  nonce: string;
  replyTo?: string;
}

/** The requests that the bot makes of channels, paced to stay within Discord's rate limits. */
export class ChannelApi {
  readonly #rest: REST;
  readonly #pace = new PQueue(PACE);
  /** The channels that have at most one write left. Discord resets quotas in real time, so `Clock` is not used. */
  readonly #lowQuotas = new Map<string, { remaining: number; reset: Promise<void> }>();

  constructor(rest: REST) {
    this.#rest = rest;
    rest.on(RESTEvents.Response, ({ method, path }, response) => {
      const channelId = /^\/channels\/(\d+)\/messages/.exec(path)?.[1];
      if (channelId && method !== 'GET') this.#recordQuota(channelId, response);
    });
  }

  /** Set while the channel has at most one write left, which is saved for a new post. Resolves on reset. */
  quotaReset(channelId: string): Promise<void> | undefined {
    return this.#lowQuotas.get(channelId)?.reset;
  }

  send(channelId: string, message: Message, { isSilent, nonce, replyTo }: Sending): Promise<APIMessage> {
    const request = requestOf(message, {
      flags: MessageFlags.SuppressEmbeds | (isSilent ? MessageFlags.SuppressNotifications : 0),
      nonce,
      enforce_nonce: true,
      message_reference: replyTo ? { message_id: replyTo, fail_if_not_exists: false } : undefined,
    });
    return this.#write(channelId, () => this.#rest.post(Routes.channelMessages(channelId), request), PRIORITY.post);
  }

  async edit({ channelId, id }: Address, message: Message, isInThread = false): Promise<void> {
    const priority = isInThread ? PRIORITY.editInThread : PRIORITY.edit;
    const patch = (): Promise<unknown> => this.#rest.patch(Routes.channelMessage(channelId, id), requestOf(message));
    try {
      await this.#write(channelId, patch, priority);
    } catch (error) {
      if (!isRefusal(error, RESTJSONErrorCodes.InvalidActionOnArchivedThread)) throw error;
      await this.#paced(() => this.#rest.patch(Routes.channel(channelId), { body: { archived: false } }));
      await this.#write(channelId, patch, priority);
    }
  }

  delete({ channelId, id }: Address): Promise<void> {
    return this.#write(channelId, () => this.#rest.delete(Routes.channelMessage(channelId, id)));
  }

  /** The thread has the id of its message. A message can have only one, so this is safe to repeat. */
  async startThread({ channelId, id }: Address, name: string): Promise<string> {
    const body = { name, auto_archive_duration: ThreadAutoArchiveDuration.OneDay };
    try {
      await this.#write(channelId, () => this.#rest.post(Routes.threads(channelId, id), { body }), PRIORITY.post);
    } catch (error) {
      if (!isRefusal(error, RESTJSONErrorCodes.ThreadAlreadyCreatedForMessage)) throw error;
    }
    return id;
  }

  openDirect(userId: string): Promise<APIDMChannel> {
    const body = { recipient_id: userId };
    return this.#paced(() => this.#rest.post(Routes.userChannels(), { body }), PRIORITY.post);
  }

  message({ channelId, id }: Address): Promise<APIMessage> {
    return this.#paced(() => this.#rest.get(Routes.channelMessage(channelId, id)));
  }

  showTyping(channelId: string): Promise<void> {
    return this.#paced(() => this.#rest.post(Routes.channelTyping(channelId)));
  }

  /** Every message after the given id, oldest first. */
  async *history(channelId: string, afterId: string): AsyncGenerator<APIMessage> {
    for (let after: string | undefined = afterId; after;) {
      const query: URLSearchParams = new URLSearchParams({ after, limit: String(PAGE_SIZE) });
      const page = await this.#paced<APIMessage[]>(() => this.#rest.get(Routes.channelMessages(channelId), { query }));
      yield* page.toReversed();
      after = page.length === PAGE_SIZE ? page[0]?.id : undefined;
    }
  }

  async #write<T>(channelId: string, request: () => Promise<unknown>, priority = 0): Promise<T> {
    const quota = this.#lowQuotas.get(channelId);
    if (quota?.remaining === 0) await quota.reset;
    return this.#paced(request, priority);
  }

  #paced<T>(request: () => Promise<unknown>, priority = 0): Promise<T> {
    return this.#pace.add(request, { priority }) as Promise<T>;
  }

  /** discord.js tracks quota for each HTTP method separately, although a channel's methods can share one. */
  #recordQuota(channelId: string, { headers }: ResponseLike): void {
    const remaining = Number(headers.get('X-RateLimit-Remaining') ?? Number.POSITIVE_INFINITY);
    if (remaining > 1) return;
    const resetMs = Number(headers.get('X-RateLimit-Reset-After')) * SECOND + RESET_MARGIN_MS;
    const reset: Promise<void> = delay(resetMs, undefined, { ref: false }).then(() => {
      if (this.#lowQuotas.get(channelId)?.reset === reset) this.#lowQuotas.delete(channelId);
    });
    this.#lowQuotas.set(channelId, { remaining, reset });
  }
}

function requestOf(message: Message, extra: RESTPostAPIChannelMessageJSONBody = {}): RequestData {
  const { content, components, files, allowedMentions } = message;
  const attachments = files.map(({ name }, index) => ({ id: String(index), filename: name }));
  return { body: { content, components, attachments, allowed_mentions: allowedMentions, ...extra }, files };
}
