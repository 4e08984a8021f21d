import { RESTJSONErrorCodes as Code, MessageFlags } from 'discord.js';
import { Refusal } from '../errors.ts';
import { displayedTexts, embedTexts, hasFlag } from '../parts.ts';
import type { Embed, Message, MessageBody } from '../records.ts';
import { checkClassicLayout, checkV2Layout } from './components.ts';
import { demand, sized } from './rules.ts';

export const MAX_FILE_BYTES = 10 * 2 ** 20;
/** Undocumented: near 10 KB of UTF-8, Discord fails messages that are within every limit on characters. */
const MAX_TEXT_BYTES = 9000;

/** Checks the message as it would be stored, because an edit can break a total that its own body does not. */
export function checkMessage(message: Message, { nonce, allowed_mentions }: MessageBody) {
  const { content, embeds, components, files } = message;
  const text = [content, ...embedTexts(embeds), ...displayedTexts(components)].join('');
  if (!text.trim() && !components.length && !files.length && !hasFlag(message, MessageFlags.Loading)) {
    throw new Refusal(400, Code.CannotSendAnEmptyMessage, 'Cannot send an empty message');
  }
  if (files.some(({ data }) => data.length > MAX_FILE_BYTES)) {
    throw new Refusal(413, Code.RequestEntityTooLarge, 'Request entity too large');
  }
  sized('content', content, 0, 2000);
  sized('the text in bytes', Buffer.from(text), 0, MAX_TEXT_BYTES);
  sized('files', files, 0, 10);
  sized('nonce', String(nonce ?? ''), 0, 25);
  checkEmbeds(embeds);
  checkAllowedMentions(allowed_mentions);
  if (!hasFlag(message, MessageFlags.IsComponentsV2)) return checkClassicLayout(components);
  demand(!content && !embeds.length, 'a Components V2 message cannot have content or embeds');
  checkV2Layout(components);
}

function checkEmbeds(embeds: Embed[]) {
  sized('embeds', embeds, 0, 10);
  sized('all embed text together', embedTexts(embeds).join(''), 0, 6000);
  for (const { title, description, fields = [], footer, author } of embeds) {
    sized('embed title', title, 0, 256);
    sized('embed description', description, 0, 4096);
    sized('embed footer', footer?.text, 0, 2048);
    sized('embed author', author?.name, 0, 256);
    sized('embed fields', fields, 0, 25);
    for (const { name, value } of fields) {
      sized('field name', name, 1, 256);
      sized('field value', value, 1, 1024);
    }
  }
}

function checkAllowedMentions(allowed: MessageBody['allowed_mentions']) {
  for (const kind of ['users', 'roles'] as const) {
    const ids = allowed?.[kind];
    sized(`allowed_mentions.${kind}`, ids, 0, 100);
    demand(!(ids?.length && allowed?.parse?.includes(kind)), `allowed_mentions cannot both parse and list ${kind}`);
  }
}
