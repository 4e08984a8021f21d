import { type APIMessage, ComponentType, MessageType } from 'discord.js';
import { readCustomId } from '../custom-id.ts';

/**
 * Whether a message of the bot's is an earlier send of this post. History does not give nonces back, and the post may
 * have changed since, so it is known by the id in its buttons or, if it has none, by its first line.
 */
export function isSendOf(message: APIMessage, postId: string, content: string): boolean {
  if (message.type !== MessageType.Default) return false;
  const [row] = message.components ?? [];
  const button = row?.type === ComponentType.ActionRow ? row.components[0] : undefined;
  if (button && 'custom_id' in button) return readCustomId(button.custom_id)?.[1] === postId;
  return firstLine(message.content) === firstLine(content);
}

/** The plain form of a message differs by the zero-width spaces that break its links. */
function firstLine(content: string): string | undefined {
  return content.split('\n', 1)[0]?.replaceAll('\u200b', '').trim();
}
