import { type GatewayGuildCreateDispatchData, MessageType, SnowflakeUtil } from 'discord.js';
import { MINUTE } from '../../core/limits.ts';
import type { Team } from '../../core/teams/record.ts';
import { KeyedQueues, RecentIds } from '../connection/collections.ts';
import { ignoreRefusal, stackOf } from '../connection/errors.ts';
import type { DiscordRetry } from '../connection/retry.ts';
import { declineEdit, handleMessage, type InboundDeps } from './handle-message.ts';
import type { UserMessage } from './hearing.ts';
import { addressedPost, callsBot } from './routing.ts';

/** Direct messages share a queue, since it takes a request to learn the id of a channel to catch up on. */
const DIRECT = 'direct';
/** A pin or a link's preview updates a message too, and repeats the time of its last edit. */
const EDIT_IS_NEWS_MS = 10 * MINUTE;
const COMMENT_FOLLOWS_MS = MINUTE;

interface Backlog {
  channelId: string;
  guildId?: string;
  /** Where to begin if the channel has no cursor. With neither, it is not read. */
  start: string | undefined;
  newest: string;
}

/** Picks out the messages for the bot, once each and in each channel's order, including those that it missed. */
export class MessageReader {
  readonly #deps: InboundDeps;
  readonly #retry: DiscordRetry;
  readonly #closed: AbortSignal;
  readonly #queues = new KeyedQueues();
  /** Messages that were not for the bot, until an edit makes them so. */
  readonly #passedOver = new RecentIds();
  readonly #edits = new RecentIds();
  /** By channel. Discord sends the comment on a forward as a second message, and only that can mention the bot. */
  readonly #forwards = new Map<string, UserMessage>();

  constructor(deps: InboundDeps, retry: DiscordRetry, closed: AbortSignal) {
    this.#deps = deps;
    this.#retry = retry;
    this.#closed = closed;
  }

  receive(message: UserMessage): void {
    if (isFromPerson(message)) this.#enqueue(queueOf(message), () => this.#read(message));
  }

  receiveUpdate(message: UserMessage): void {
    const { id, edited_timestamp: editedAt } = message;
    if (!editedAt || !isFromPerson(message) || this.#deps.clock.now() - Date.parse(editedAt) > EDIT_IS_NEWS_MS) return;
    if (this.#edits.add(`${id} ${editedAt}`)) this.#enqueue(queueOf(message), () => this.#read(message, true));
  }

  /** Queues the reading of missed messages. Discord sends this event before any new message, so the order is kept. */
  catchUp({ id: guildId, channels = [], threads = [] }: GatewayGuildCreateDispatchData): void {
    for (const channel of [...channels, ...threads]) {
      const newest = 'last_message_id' in channel ? channel.last_message_id : undefined;
      if (!newest) continue;
      const thread = threads.find(({ id }) => id === channel.id);
      const start =
        thread?.owner_id === this.#deps.botId
          ? channel.id
          : this.#firstBoardId(({ channelId }) => channelId === (thread?.parent_id ?? channel.id));
      this.#enqueue(channel.id, () => this.#readMissed({ channelId: channel.id, guildId, start, newest }));
    }
  }

  /** Discord does not list a bot's direct messages, so it asks after those of the users whom it knows by id. */
  catchUpDirect(userIds: string[]): void {
    const { api, engine } = this.#deps;
    const start = this.#firstBoardId(() => true);
    if (!start) return;
    for (const userId of new Set([
      ...userIds,
      ...Object.values(engine.state().teams).map(({ creator }) => creator.id),
    ])) {
      this.#enqueue(DIRECT, async () => {
        const { id: channelId, last_message_id: newest } = await api.openDirect(userId);
        if (newest) await this.#readMissed({ channelId, start, newest });
      });
    }
  }

  /** What was written before a team's board was not for that team. */
  #firstBoardId(fits: (team: Team) => boolean): string | undefined {
    const { teams, posts } = this.#deps.engine.state();
    const ids = Object.values(teams).flatMap((team) => (fits(team) && posts[team.id]?.message?.id) || []);
    return ids.find((id) => !ids.some((other) => isAfter(id, other)));
  }

  async #readMissed({ channelId, guildId, start, newest }: Backlog): Promise<void> {
    const { api, engine } = this.#deps;
    const cursor = (await engine.find('cursors', channelId))?.messageId ?? start;
    if (!cursor || !isAfter(newest, cursor)) return;
    for await (const message of api.history(channelId, cursor)) {
      if (isAfter(message.id, newest)) break;
      if (isFromPerson(message)) await this.#read({ ...message, guild_id: guildId });
    }
    await engine.submit({ type: 'caught-up', channelId, messageId: newest });
  }

  /** If this throws, it is safe to call again. */
  async #read(message: UserMessage, isEdit = false): Promise<void> {
    const deps = this.#deps;
    const { engine, access, botId, directory } = deps;
    const { id: messageId, channel_id: channelId, guild_id: guildId, author } = message;
    const post = await addressedPost(engine, message, botId);
    if (!post && guildId && !callsBot(message, botId, directory.botRoleIn(guildId))) {
      if (!isEdit) this.#passOver(message);
      return;
    }
    if (!(await access(author.id, message.member?.roles))) return;

    const isNew = isAfter(messageId, (await engine.find('cursors', channelId))?.messageId);
    const wasPassedOver = this.#passedOver.delete(messageId);
    const source = isNew ? { channelId, messageId } : undefined;
    if (isNew || wasPassedOver) await handleMessage({ message: this.#withForward(message), post, source }, deps);
    else if (isEdit) declineEdit({ message, post, source }, deps);
  }

  #passOver(message: UserMessage): void {
    this.#passedOver.add(message.id);
    if (message.message_snapshots?.length) this.#forwards.set(message.channel_id, message);
  }

  #withForward(message: UserMessage): UserMessage {
    const forward = this.#forwards.get(message.channel_id);
    if (forward?.author.id !== message.author.id) return message;
    this.#forwards.delete(message.channel_id);
    const gapMs = SnowflakeUtil.timestampFrom(message.id) - SnowflakeUtil.timestampFrom(forward.id);
    const isComment = gapMs >= 0 && gapMs < COMMENT_FOLLOWS_MS && !message.message_reference;
    return isComment ? { ...message, message_snapshots: forward.message_snapshots } : message;
  }

  #enqueue(queue: string, work: () => Promise<void>): void {
    this.#queues
      .add(queue, () => this.#retry.run(work, this.#closed).catch(ignoreRefusal))
      .catch((error: unknown) => {
        if (this.#closed.aborted) return;
        this.#deps.logger.error({ channel: queue, reason: stackOf(error) }, 'could not read a message');
      });
  }
}

/** Discord's own notices, such as that of a pin, name a person as their author too. */
function isFromPerson({ author, type }: UserMessage): boolean {
  return !author.bot && (type === MessageType.Default || type === MessageType.Reply);
}

function queueOf({ guild_id: guildId, channel_id: channelId }: UserMessage): string {
  return guildId ? channelId : DIRECT;
}

function isAfter(id: string, other: string | undefined): boolean {
  return other === undefined || BigInt(id) > BigInt(other);
}
