import type { GatewayGuildCreateDispatchData } from 'discord.js';
import { KeyedQueues } from '../connection/collections.ts';
import { ignoreRefusal, stackOf } from '../connection/errors.ts';
import type { DiscordRetry } from '../connection/retry.ts';
import { handleMessage, type InboundDeps, isAfter, type UserMessage } from './handle-message.ts';

/** Handles each channel's messages in order, including those written while the bot was offline. */
export class MessageReader {
  readonly #deps: InboundDeps;
  readonly #retry: DiscordRetry;
  readonly #closed: AbortSignal;
  readonly #queues = new KeyedQueues();

  constructor(deps: InboundDeps, retry: DiscordRetry, closed: AbortSignal) {
    this.#deps = deps;
    this.#retry = retry;
    this.#closed = closed;
  }

  receive(message: UserMessage): void {
    if (!message.author.bot) this.#enqueue(message.channel_id, () => handleMessage(message, this.#deps));
  }

  /** Queues the reading of missed messages. Discord sends this event before any new message, so the order is kept. */
  catchUp({ channels = [], threads = [] }: GatewayGuildCreateDispatchData): void {
    const { engine, botId } = this.#deps;
    const teamChannels = new Set(Object.values(engine.state().teams).map(({ channelId }) => channelId));
    const ownThreads = threads.filter((thread) => thread.owner_id === botId);
    for (const channel of [...channels.filter(({ id }) => teamChannels.has(id)), ...ownThreads]) {
      const newest = 'last_message_id' in channel ? channel.last_message_id : undefined;
      // With no cursor, a thread is read from its start. A channel is not: its older messages were not for the bot.
      const start = teamChannels.has(channel.id) ? undefined : channel.id;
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
        await handleMessage(message, this.#deps);
      }
    }
    await engine.submit({ type: 'caught-up', channelId, messageId: newest });
  }

  #enqueue(channelId: string, work: () => Promise<void>): void {
    this.#queues
      .add(channelId, () => this.#retry.run(work, this.#closed).catch(ignoreRefusal))
      .catch((error: unknown) => {
        if (this.#closed.aborted) return;
        this.#deps.logger.error({ channelId, reason: stackOf(error) }, 'could not read a message');
      });
  }
}
