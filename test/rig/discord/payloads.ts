// Records as Discord puts them on the wire.
import {
  MessageFlags,
  MessageReferenceType,
  MessageType,
  OverwriteType,
  PermissionFlagsBits,
  SnowflakeUtil,
  StickerFormatType,
} from 'discord.js';
import { hasFlag, isEphemeral } from './parts.ts';
import { INVITED } from './permissions.ts';
import type { Account, Attachment, Channel, Guild, Message } from './records.ts';
import type { State } from './state.ts';

const VOICE = { content_type: 'audio/ogg', duration_secs: 2.5, waveform: 'AAgQCAA=' };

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

export function guildPayload(state: State, { id, name, botRoleId }: Guild) {
  const held = new Set([...state.accounts.values()].flatMap(({ roles }) => roles));
  return {
    id,
    name,
    icon: null,
    owner_id: state.owner.id,
    preferred_locale: 'en-US',
    system_channel_id: state.channelsOf(id)[0]?.id ?? null,
    roles: [
      rolePayload(id, '@everyone', INVITED),
      { ...rolePayload(botRoleId, state.bot.username), managed: true, tags: { bot_id: state.bot.id } },
      ...[...held].map((role) => rolePayload(role)),
    ],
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

export function channelPayload(state: State, channel: Channel) {
  const { id, type, name, guildId, denied, hiddenFrom = [], recipient, thread } = channel;
  const last_message_id = state.messagesIn(id).findLast((message) => !isEphemeral(message))?.id ?? null;
  if (recipient) return { id, type, last_message_id, recipients: [userPayload(recipient)] };
  const common = { id, type, name, guild_id: guildId, last_message_id, flags: 0 };
  if (!thread) {
    const deny = (userId: string, bits: bigint) => ({
      id: userId,
      type: OverwriteType.Member,
      allow: '0',
      deny: String(bits),
    });
    const overwrites = hiddenFrom.map((userId) => deny(userId, PermissionFlagsBits.ViewChannel));
    if (denied) overwrites.push(deny(state.bot.id, denied));
    return { ...common, position: 0, parent_id: null, permission_overwrites: overwrites };
  }
  return {
    ...common,
    parent_id: thread.parentId,
    owner_id: thread.ownerId ?? state.bot.id,
    thread_metadata: {
      archived: Boolean(thread.archivedBy),
      locked: thread.locked,
      auto_archive_duration: thread.autoArchiveMinutes,
      archive_timestamp: createdAt(id),
    },
  };
}

export function attachmentPayload({ id, name, description, data, url }: Attachment) {
  return { id, filename: name, description, size: data.length, url, proxy_url: url };
}

/** Without the Message Content intent, only the bot's own messages, its DMs and its mentions can be read. */
export function messagePayload(state: State, message: Message, hasIntent = state.options.messageContent): object {
  const { id, channelId, author, mentions, replyTo, forwarded } = message;
  const { guildId } = state.channel(channelId);
  const readable = hasIntent || author === state.bot || !guildId || mentions.includes(state.bot.id);
  const repliedTo = replyTo && state.messages.get(replyTo);
  const thread = state.channels.get(id);
  return {
    id,
    channel_id: channelId,
    ...contentPayload(state, message, readable),
    author: userPayload(author),
    poll: readable ? message.poll : undefined,
    mention_everyone: mentions.includes('everyone') || mentions.includes('here'),
    pinned: false,
    tts: false,
    ...(thread && { thread: channelPayload(state, thread) }),
    ...(forwarded && {
      message_reference: {
        type: MessageReferenceType.Forward,
        message_id: forwarded.id,
        channel_id: forwarded.channelId,
      },
      message_snapshots: [{ message: contentPayload(state, forwarded, readable) }],
    }),
    ...(replyTo && {
      message_reference: {
        type: MessageReferenceType.Default,
        message_id: replyTo,
        channel_id: channelId,
        guild_id: guildId,
      },
      referenced_message: repliedTo ? messagePayload(state, { ...repliedTo, replyTo: undefined }, hasIntent) : null,
    }),
  };
}

/** The part of a message that a forward copies. It does not say who wrote it. */
function contentPayload(state: State, message: Message, readable: boolean) {
  const { mentions, stickers } = message;
  const voice = hasFlag(message, MessageFlags.IsVoiceMessage) && VOICE;
  return {
    type: message.replyTo ? MessageType.Reply : MessageType.Default,
    content: readable ? message.content : '',
    attachments: readable ? message.files.map((file) => ({ ...attachmentPayload(file), ...voice })) : [],
    embeds: readable ? message.embeds : [],
    components: readable ? message.components : [],
    sticker_items: stickers?.map((name) => ({ id: message.id, name, format_type: StickerFormatType.PNG })),
    flags: message.flags,
    mentions: mentions.flatMap((userId) => state.accounts.get(userId) ?? []).map(userPayload),
    mention_roles: mentions.filter((mention) => mention.startsWith('&')).map((mention) => mention.slice(1)),
    timestamp: iso(message.createdAt),
    edited_timestamp: message.editedAt ? iso(message.editedAt) : null,
  };
}
