import type { GatewayGuildCreateDispatchData } from 'discord.js';
import { KeyedQueues } from '../connection/collections.ts';
import { ignoreRefusal, reasonOf } from '../connection/errors.ts';
import type { DiscordRetry } from '../connection/retry.ts';
import { type Heard, type InboundDeps, isAfter, takeMessage } from './handle-message.ts';

/** Takes each channel's messages in the order that they were written, whether or not the bot was there to hear them. */
export class Inbox {
  readonly #deps: InboundDeps;
  readonly #retry: DiscordRetry;
  readonly #closed: AbortSignal;
  readonly #queues = new KeyedQueues();

  constructor(deps: InboundDeps, retry: DiscordRetry, closed: AbortSignal) {
    this.#deps = deps;
    this.#retry = retry;
    this.#closed = closed;
  }

  hear(message: Heard): void {
    if (!message.author.bot) this.#enqueue(message.channel_id, () => takeMessage(message, this.#deps));
  }

  /** Discord describes each server at the start of a session, before any of its messages, which thus queue behind this. */
  catchUp({ channels = [], threads = [] }: GatewayGuildCreateDispatchData): void {
    const { engine, botId } = this.#deps;
    const homes = new Set(Object.values(engine.state().teams).map(({ channelId }) => channelId));
    const ownThreads = threads.filter((thread) => thread.owner_id === botId);
    for (const channel of [...channels.filter(({ id }) => homes.has(id)), ...ownThreads]) {
      const newest = 'last_message_id' in channel ? channel.last_message_id : undefined;
      // A thread is the bot's from its start. A channel is only from its first team, which gave it a cursor.
      const start = homes.has(channel.id) ? undefined : channel.id;
      if (newest) this.#enqueue(channel.id, () => this.#readMissed(channel.id, start, newest));
    }
  }

  async #readMissed(channelId: string, start: string | undefined, newest: string): Promise<void> {
    const { api, engine } = this.#deps;
    const cursor = (await engine.find('cursors', channelId))?.messageId ?? start;
    if (!isAfter(newest, cursor)) return;
    if (cursor) {
      for await (const message of api.history(channelId, cursor)) {
        if (isAfter(message.id, newest)) break;
        await takeMessage(message, this.#deps);
      }
    }
    await engine.submit({ type: 'caught-up', channelId, messageId: newest });
  }

  #enqueue(channelId: string, work: () => Promise<void>): void {
    this.#queues
      .add(channelId, () => this.#retry.persist(work, this.#closed).catch(ignoreRefusal))
      .catch((error: unknown) => {
        if (this.#closed.aborted) return;
        this.#deps.logger.error({ channelId, reason: reasonOf(error) }, 'could not read a message');
      });
  }
}
