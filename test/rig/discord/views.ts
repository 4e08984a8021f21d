// Messages and threads as a test wants to read them. A view is a snapshot: ask again to see later edits.
import { ComponentType, MessageFlags } from 'discord.js';
import { displayedTexts, embedTexts, hasFlag, isEphemeral, ofType } from './parts.ts';
import type { Message } from './records.ts';
import type { State } from './state.ts';

export type MessageView = ReturnType<typeof messageView>;

export function messageView(state: State, message: Message) {
  const { id, channelId, author, content, embeds, components, mentions, edits, replyTo, createdAt } = message;
  const silent = hasFlag(message, MessageFlags.SuppressNotifications);
  const ephemeral = isEphemeral(message);
  return {
    id,
    channelId,
    author: author.username,
    fromBot: author.bot,
    content,
    /** All that can be read: the content, then embeds and text displays. */
    text: [content, ...embedTexts(embeds), ...displayedTexts(components)].filter(Boolean).join('\n'),
    silent,
    ephemeral,
    mentions,
    /** Whether it reaches the phone of someone who listens only for mentions. */
    notifies: !silent && !ephemeral && mentions.length > 0,
    buttons: ofType(components, ComponentType.Button).map(({ label = '' }) => label),
    components,
    embeds,
    files: message.files.map(({ name, data }) => ({ name, data })),
    edits,
    /** The thread that this message started, or the one that it is in. */
    threadId: [id, channelId].find((candidate) => state.channels.get(candidate)?.thread),
    replyTo,
    createdAt,
    nonce: message.nonce,
  };
}

export function threadViews(state: State) {
  return state
    .currentChannels()
    .flatMap(({ id, name, thread }) =>
      thread
        ? { id, name, parentId: thread.parentId, archived: Boolean(thread.archivedBy), locked: thread.locked }
        : [],
    );
}
