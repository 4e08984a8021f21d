// Changes to messages, whether they come from a user, a channel route or an interaction.
import { GatewayIntentBits as Intent, MessageFlags } from 'discord.js';
import { updateThread } from './channels.ts';
import { checkMessage } from './limits/message.ts';
import { displayedTexts, isEphemeral } from './parts.ts';
import { memberPayload, messagePayload } from './payloads.ts';
import type { Account, Embed, Message, MessageBody, Upload } from './records.ts';
import type { State } from './state.ts';

export interface Draft {
  body: MessageBody;
  uploads: Upload[];
  /** What only a person sends. */
  extras?: Pick<Message, 'stickers' | 'poll' | 'forwarded'>;
}

export function createMessage(state: State, channelId: string, author: Account, { body, uploads, extras }: Draft) {
  const channel = state.channel(channelId);
  const message: Message = {
    id: state.nextId(),
    channelId,
    author,
    content: body.content ?? '',
    embeds: body.embeds ?? [],
    components: body.components ?? [],
    files: uploads.map((upload) => state.addAttachment(upload)),
    flags: body.flags ?? 0,
    mentions: pinged(body),
    createdAt: state.now(),
    edits: 0,
    replyTo: body.message_reference?.message_id,
    nonce: body.nonce?.toString(),
    ...extras,
  };
  if (author.bot) checkMessage(message, body);
  if (channel.thread?.archivedBy && !isEphemeral(message)) updateThread(state, channel, { archivedBy: undefined });
  state.messages.set(message.id, message);
  announce(state, 'MESSAGE_CREATE', message, { nonce: body.nonce });
  return message;
}

export function editMessage(state: State, message: Message, { body, uploads }: Draft) {
  const { content = message.content, embeds = message.embeds, components = message.components } = body;
  const kept = message.files.filter(({ id }) => body.attachments?.some((listed) => listed.id === id) ?? true);
  const edited: Message = {
    ...message,
    content: content ?? '',
    embeds: embeds ?? [],
    components: components ?? [],
    files: [...kept, ...uploads.map((upload) => state.addAttachment(upload))],
    // Silent and ephemeral are fixed at creation, and the new layout cannot be switched off again.
    flags: (message.flags & ~MessageFlags.Loading) | ((body.flags ?? 0) & MessageFlags.IsComponentsV2),
    editedAt: state.now(),
    edits: message.edits + 1,
  };
  checkMessage(edited, body);
  announce(state, 'MESSAGE_UPDATE', Object.assign(message, edited));
  return message;
}

/** A person's edit. Its mentions are worked out again, though they ping nobody. */
export function rewriteMessage(state: State, message: Message, content: string) {
  const edit = { content, mentions: pinged({ content }), editedAt: state.now(), edits: message.edits + 1 };
  announce(state, 'MESSAGE_UPDATE', Object.assign(message, edit));
}

/** Discord adds a link's preview in an update of its own, which is no edit. */
export function addPreview(state: State, message: Message, embed: Embed) {
  message.embeds.push(embed);
  announce(state, 'MESSAGE_UPDATE', message);
}

export function deleteMessage(state: State, { id, channelId }: Message) {
  const { guildId } = state.channel(channelId);
  state.messages.delete(id);
  state.deleted.add(id);
  state.gateway.dispatch('MESSAGE_DELETE', { id, channel_id: channelId, guild_id: guildId }, intentFor(guildId));
}

const intentFor = (guildId?: string) => (guildId ? Intent.GuildMessages : Intent.DirectMessages);

function announce(state: State, event: string, message: Message, extra = {}) {
  if (isEphemeral(message)) return state.changed();
  const { guildId, type } = state.channel(message.channelId);
  const payload = {
    ...messagePayload(state, message, state.gateway.hasIntent(Intent.MessageContent)),
    ...(guildId && { guild_id: guildId, member: memberPayload(message.author) }),
    channel_type: type,
    ...extra,
  };
  state.gateway.dispatch(event, payload, intentFor(guildId));
}

/** A mention pings only if it is both in the text and allowed. */
function pinged({ content, components, allowed_mentions }: MessageBody) {
  const { parse = [], users = [], roles = [] } = allowed_mentions ?? { parse: ['users', 'roles', 'everyone'] };
  const text = [content, ...displayedTexts(components ?? [])].join('\n');
  const mentions = [...text.matchAll(/<@!?(\d+)>|<@&(\d+)>|@(everyone|here)/g)].flatMap(([, user, role, crowd]) => {
    if (user) return parse.includes('users') || users.includes(user) ? user : [];
    if (role) return parse.includes('roles') || roles.includes(role) ? `&${role}` : [];
    return crowd && parse.includes('everyone') ? crowd : [];
  });
  return [...new Set(mentions)];
}
