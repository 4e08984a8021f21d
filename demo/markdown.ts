// Discord's Markdown as a tree, for the terminal and the page alike.
import { rulesExtended, SimpleMarkdown } from 'discord-markdown-parser';

/** What a mention of each user or channel shows, by id. */
export type Names = Record<string, string>;

/** The fields that the demo reads, of a node of any type. */
export interface MarkdownNode {
  type: string;
  content?: string | MarkdownNode[];
  id?: string;
  name?: string;
  target?: string;
  lang?: string;
  timestamp?: string;
}

const parse = SimpleMarkdown.parserFor({
  ...rulesExtended,
  // The library's own rule misses small print that follows a quote, as most of a card's does.
  subtext: {
    order: SimpleMarkdown.defaultRules.heading.order,
    parse: ([, text = ''], parseInner, state) => ({ content: parseInner(text, state) }),
    match: (source, _state, before) => (/(^|\n)$/.test(before) ? /^-# +(.+)\n?/.exec(source) : null),
  },
});

export const parseMarkdown = (source: string): MarkdownNode[] => parse(source, { inline: true });

/** A message with its formatting taken off, as a notification shows it. */
export const plainText = (source: string, names: Names) =>
  textOf({ type: 'text', content: parseMarkdown(source) }, names);

export function textOf(node: MarkdownNode, names: Names): string {
  const { type, content = '', id = '', name } = node;
  const inner = typeof content === 'string' ? content : content.map((child) => textOf(child, names)).join('');
  switch (type) {
    case 'br':
    case 'newline':
      return '\n';
    case 'subtext':
    case 'heading':
      return `${inner}\n`;
    case 'user':
    case 'role':
      return `@${names[id] ?? id}`;
    case 'channel':
      return `🧵 ${names[id] ?? id}`;
    case 'everyone':
    case 'here':
      return `@${type}`;
    case 'timestamp':
      return relativeTime(Number(node.timestamp) * 1000);
    default:
      return name ?? inner;
  }
}

function relativeTime(time: number) {
  const minutes = Math.round((time - Date.now()) / 60_000);
  const format = new Intl.RelativeTimeFormat(undefined, { numeric: 'auto' });
  return minutes === 0 ? format.format(0, 'second') : format.format(minutes, 'minute');
}
