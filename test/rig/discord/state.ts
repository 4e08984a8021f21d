import { randomBytes } from 'node:crypto';
import { ChannelType, RESTJSONErrorCodes as Code, SnowflakeUtil } from 'discord.js';
import { Changes } from '../changes.ts';
import { Refusal } from './errors.ts';
import { Gateway } from './gateway.ts';
import type { Account, Attachment, Channel, CommandNode, Guild, Interaction, Message, Upload } from './records.ts';
import { transcript } from './transcript.ts';

export interface DiscordOptions {
  /** Whether the Message Content intent is switched on in the portal. On by default. */
  messageContent?: boolean;
  /** Whether a developer team owns the application, with `owner` at its head. */
  teamOwned?: boolean;
  /** Writes allowed in one channel; Discord's five in five seconds by default. */
  rateLimit?: { writes: number; perMs: number };
  /** How far from the real time the clock starts. */
  clockOffsetMs?: number;
}

/** Everything that the stand-in knows. Maps keep insertion order, which is also the order of their ids. */
export class State {
  readonly accounts = new Map<string, Account>();
  readonly guilds = new Map<string, Guild>();
  readonly channels = new Map<string, Channel>();
  readonly messages = new Map<string, Message>();
  readonly attachments = new Map<string, Attachment>();
  readonly interactions = new Map<string, Interaction>();
  readonly nonces = new Map<string, Message>();
  /** By guild id, or `global`. */
  readonly commands = new Map<string, CommandNode[]>();
  /** Asking for one of these ids is bad luck; asking for an id that never existed is a bug. */
  readonly deleted = new Set<string>();
  /** Channels of earlier tests on the same bot. The bot may still write there, but no test reads them. */
  readonly retired = new Set<string>();
  readonly violations: string[] = [];
  readonly changes = new Changes(() => transcript(this));
  readonly gateway = new Gateway(this);
  readonly options: Required<DiscordOptions>;
  readonly bot: Account;
  readonly owner: Account;
  token: string;
  url = '';
  down = false;
  clockOffsetMs: number;
  /** Counts faults and lost connections. An interaction that lives through one may be answered late or twice. */
  disturbances = 0;
  /** How many more edits of messages over an hour old are let through. */
  oldEditsLeft = Number.POSITIVE_INFINITY;
  #lastId = 0n;

  constructor({
    messageContent = true,
    teamOwned = false,
    rateLimit = { writes: 5, perMs: 5000 },
    clockOffsetMs = 0,
  }: DiscordOptions) {
    this.options = { messageContent, teamOwned, rateLimit, clockOffsetMs };
    this.clockOffsetMs = clockOffsetMs;
    this.bot = this.addAccount({ username: 'teamlead', bot: true });
    this.owner = this.addAccount({ username: 'owner' });
    this.token = this.newToken();
  }

  newToken() {
    return [Buffer.from(this.bot.id), randomBytes(4), randomBytes(28)]
      .map((part) => part.toString('base64url'))
      .join('.');
  }

  now() {
    return Date.now() + this.clockOffsetMs;
  }

  nextId() {
    const fromClock = (BigInt(this.now()) - SnowflakeUtil.epoch) << 22n;
    this.#lastId = fromClock > this.#lastId ? fromClock : this.#lastId + 1n;
    return String(this.#lastId);
  }

  changed() {
    this.changes.emit('change');
  }

  addAccount({ id = this.nextId(), username = 'guest', bot = false, locale = 'en-US', roles = [] }: Partial<Account>) {
    const account: Account = { id, username, bot, locale, roles };
    this.accounts.set(id, account);
    return account;
  }

  addChannel(fields: Partial<Channel> & { name: string }) {
    const channel: Channel = { id: this.nextId(), type: ChannelType.GuildText, ...fields };
    this.channels.set(channel.id, channel);
    return channel;
  }

  addAttachment({ name, data, description }: Upload) {
    const id = this.nextId();
    const attachment = {
      id,
      name,
      data,
      description,
      url: `${this.url}/attachments/${id}/${encodeURIComponent(name)}`,
    };
    this.attachments.set(id, attachment);
    return attachment;
  }

  guild(id: string) {
    return this.guilds.get(id) ?? this.#unknown(id, Code.UnknownGuild, 'Unknown Guild');
  }

  channel(id: string) {
    return this.channels.get(id) ?? this.#unknown(id, Code.UnknownChannel, 'Unknown Channel');
  }

  message(id: string, channelId?: string) {
    const message = this.messages.get(id);
    if (message && (!channelId || message.channelId === channelId)) return message;
    return this.#unknown(id, Code.UnknownMessage, 'Unknown Message');
  }

  channelsOf(guildId: string) {
    return [...this.channels.values()].filter((channel) => channel.guildId === guildId);
  }

  isRetired(channelId: string) {
    return this.retired.has(this.channels.get(channelId)?.thread?.parentId ?? channelId);
  }

  currentChannels() {
    return [...this.channels.values()].filter(({ id }) => !this.isRetired(id));
  }

  messagesIn(channelId?: string) {
    return [...this.messages.values()].filter((message) =>
      channelId ? message.channelId === channelId : !this.isRetired(message.channelId),
    );
  }

  #unknown(id: string, code: number, message: string): never {
    throw new Refusal(404, code, message, { excused: this.deleted.has(id) });
  }
}
