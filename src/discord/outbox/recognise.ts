import { type APIMessage, MessageType } from 'discord.js';
import { postIdInButtons } from '../custom-id.ts';

/**
 * Whether a message of the bot's is an earlier send of this post. History does not give nonces back, and the post may
 * have changed since, so it is known by the id in its buttons or, if it has none, by its first line.
 */
export function isSendOf(message: APIMessage, postId: string, content: string): boolean {
  if (message.type !== MessageType.Default) return false;
  const named = postIdInButtons(message);
  return named ? named === postId : firstLine(message.content) === firstLine(content);
}

/** The plain form of a message differs by the zero-width spaces that break its links. */
function firstLine(content: string): string | undefined {
  return content.split('\n', 1)[0]?.replaceAll('\u200b', '').trim();
}
