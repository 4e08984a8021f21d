// Records as Discord puts them on the wire.
import { MessageType, OverwriteType, SnowflakeUtil } from 'discord.js';
import { isEphemeral } from './parts.ts';
import { INVITED } from './permissions.ts';
import type { Account, Attachment, Channel, Guild, Message } from './records.ts';
import type { State } from './state.ts';

const iso = (time: number) => new Date(time).toISOString();
const createdAt = (id: string) => iso(SnowflakeUtil.timestampFrom(id));

export function userPayload({ id, username, bot }: Account) {
  return { id, username, bot, global_name: null, discriminator: '0', avatar: null };
}

export function memberPayload(account: Account) {
  const { roles, id } = account;
  return { user: userPayload(account), roles, joined_at: createdAt(id), deaf: false, mute: false, flags: 0 };
}

export function rolePayload(id: string, name = 'role', permissions = 0n) {
  const colors = { primary_color: 0, secondary_color: null, tertiary_color: null };
  return { id, name, permissions: String(permissions), position: 0, color: 0, colors, flags: 0 };
}

export function guildPayload(state: State, { id, name }: Guild) {
  const held = new Set([...state.accounts.values()].flatMap(({ roles }) => roles));
  return {
    id,
    name,
    icon: null,
    owner_id: state.owner.id,
    preferred_locale: 'en-US',
    system_channel_id: state.channelsOf(id)[0]?.id ?? null,
    roles: [rolePayload(id, '@everyone', INVITED), ...[...held].map((role) => rolePayload(role))],
    features: [],
    emojis: [],
    stickers: [],
  };
}

export function guildCreatePayload(state: State, guild: Guild) {
  const channels = state.channelsOf(guild.id);
  const payloads = (keep: (channel: Channel) => unknown) =>
    channels.filter(keep).map((channel) => channelPayload(state, channel));
  return {
    ...guildPayload(state, guild),
    unavailable: false,
    joined_at: createdAt(guild.id),
    member_count: state.accounts.size,
    members: [memberPayload(state.bot)],
    channels: payloads(({ thread }) => !thread),
    threads: payloads(({ thread }) => thread && !thread.archivedBy),
  };
}

export function channelPayload(state: State, { id, type, name, guildId, denied, recipient, thread }: Channel) {
  if (recipient) return { id, type, recipients: [userPayload(recipient)] };
  const last_message_id = state.messagesIn(id).findLast((message) => !isEphemeral(message))?.id ?? null;
  const common = { id, type, name, guild_id: guildId, last_message_id, flags: 0 };
  if (!thread) {
    const overwrite = { id: state.bot.id, type: OverwriteType.Member, allow: '0', deny: String(denied) };
    return { ...common, position: 0, parent_id: null, permission_overwrites: denied ? [overwrite] : [] };
  }
  return {
    ...common,
    parent_id: thread.parentId,
    owner_id: state.bot.id,
    thread_metadata: {
      archived: Boolean(thread.archivedBy),
      locked: thread.locked,
      auto_archive_duration: thread.autoArchiveMinutes,
      archive_timestamp: createdAt(id),
    },
  };
}

export function attachmentPayload({ id, name, data, url }: Attachment) {
  return { id, filename: name, size: data.length, url, proxy_url: url };
}

/** Without the Message Content intent, only the bot's own messages, its DMs and its mentions can be read. */
export function messagePayload(state: State, message: Message, hasIntent = state.options.messageContent): object {
  const { id, channelId, author, mentions, replyTo } = message;
  const { guildId } = state.channel(channelId);
  const readable = hasIntent || author === state.bot || !guildId || mentions.includes(state.bot.id);
  const repliedTo = replyTo && state.messages.get(replyTo);
  const thread = state.channels.get(id);
  return {
    id,
    channel_id: channelId,
    type: replyTo ? MessageType.Reply : MessageType.Default,
    author: userPayload(author),
    content: readable ? message.content : '',
    attachments: readable ? message.files.map(attachmentPayload) : [],
    embeds: message.embeds,
    components: message.components,
    flags: message.flags,
    mentions: mentions.flatMap((userId) => state.accounts.get(userId) ?? []).map(userPayload),
    mention_roles: mentions.filter((mention) => mention.startsWith('&')).map((mention) => mention.slice(1)),
    mention_everyone: mentions.includes('everyone') || mentions.includes('here'),
    timestamp: iso(message.createdAt),
    edited_timestamp: message.editedAt ? iso(message.editedAt) : null,
    pinned: false,
    tts: false,
    ...(thread && { thread: channelPayload(state, thread) }),
    ...(replyTo && {
      message_reference: { type: 0, message_id: replyTo, channel_id: channelId, guild_id: guildId },
      referenced_message: repliedTo ? messagePayload(state, { ...repliedTo, replyTo: undefined }, hasIntent) : null,
    }),
  };
}
