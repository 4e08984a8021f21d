// A Discord message as plain text, as near as can be to what a person sees.
import type { APIEmbed, APIMessage, APIUser } from 'discord.js';
import type { Wording } from '../../language/wording.ts';
import { present } from '../cards/card.ts';

/** What a message and the copy in a forward have in common. */
export type Content = Pick<APIMessage, 'content' | 'mentions' | 'attachments' | 'embeds'> &
  Partial<Pick<APIMessage, 'author' | 'flags' | 'components' | 'sticker_items' | 'poll'>>;

/** The name of a channel or a role. */
export type NameOf = (id: string) => string | undefined;

/** Code comes first, because Discord shows markup in it as it was typed. */
const MARKUP =
  /(?<ticks>`+).+?\k<ticks>|<(?<sign>@[!&]?|#)(?<id>\d+)>|<a?(?<emoji>:\w+:)\d+>|<(?<command>\/[^:<>]+):\d+>|<t:(?<seconds>-?\d{1,12})(?::\w)?>/gs;

export function displayName({ global_name, username }: APIUser): string {
  return global_name ?? username;
}

/** What the author wrote or chose: text, stickers, a poll, and descriptions of files. */
export function writtenText(message: Content, nameOf: NameOf, t: Wording): string {
  const { content, sticker_items: stickers = [], poll, attachments } = message;
  const lines = [
    content.trim(),
    ...stickers.map(({ name }) => t.messages.sticker(name)),
    poll && t.messages.poll(poll.question.text ?? ''),
    ...(poll?.answers ?? []).map(({ answer_id: id, poll_media: { emoji, text } }) => {
      const votes = poll?.results?.answer_counts.find((counted) => counted.id === id)?.count;
      return present(['-', emoji?.name ?? undefined, text, Boolean(votes) && `(${votes})`]).join(' ');
    }),
    ...attachments.map(({ filename, description }) => description && `${filename}: ${description}`),
  ];
  return readable(present(lines).join('\n'), message, nameOf);
}

/** What an app or a web page put there: embeds, and the text of components. */
export function embeddedText(message: Content, nameOf: NameOf): string {
  const lines = [...message.embeds.flatMap(embedLines), ...componentLines(message.components)];
  return readable(present(lines).join('\n'), message, nameOf);
}

function embedLines(embed: APIEmbed): (string | undefined)[] {
  const { author, title, url, description, fields = [], image, footer } = embed;
  const rows = fields.map(({ name, value }) => `${name}: ${value}`);
  return [author?.name, title, url, description, ...rows, image?.url, footer?.text];
}

/** Components nest in many ways, but all keep what can be read under these two keys. */
function componentLines(component: unknown): string[] {
  if (typeof component !== 'object' || component === null) return [];
  return Object.entries(component).flatMap(([key, value]) =>
    typeof value === 'string' && (key === 'content' || key === 'url') ? value : componentLines(value),
  );
}

function readable(text: string, { mentions }: Content, nameOf: NameOf): string {
  return text.replace(MARKUP, (markup, ...rest) => {
    const { sign, id = '', emoji, command, seconds }: Partial<Record<string, string>> = rest.at(-1);
    if (seconds) return new Date(Number(seconds) * 1000).toISOString();
    if (!sign) return emoji ?? command ?? markup;
    const user = mentions.find((mentioned) => mentioned.id === id);
    return `${sign[0]}${user ? displayName(user) : (nameOf(id) ?? id)}`;
  });
}
