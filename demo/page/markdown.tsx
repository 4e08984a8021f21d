// Text becomes elements and never HTML, so nothing that a user or a model wrote can turn into markup.
import { type ComponentChild, h } from 'preact';
import { type MarkdownNode, type Names, parseMarkdown, textOf } from '../markdown.ts';

const TAGS: Record<string, string> = {
  strong: 'strong',
  em: 'em',
  underline: 'u',
  strikethrough: 's',
  blockQuote: 'blockquote',
  heading: 'h2',
  subtext: 'small',
  inlineCode: 'code',
  user: 'mark',
};
const DIFF_LINES: Record<string, string> = { '+': 'added', '-': 'removed' };
const MESSAGE_LINK = /^https:\/\/discord\.com\/channels\/[^/]+\/(\d+(?:\/\d+)?)$/;

export function Markdown({ source, names }: { source: string; names: Names }) {
  return <div class="markdown">{parseMarkdown(source).map((node) => show(node, names))}</div>;
}

function show(node: MarkdownNode, names: Names): ComponentChild {
  const { type, content, target, lang, id } = node;
  const inner = Array.isArray(content) ? content.map((child) => show(child, names)) : textOf(node, names);
  if (type === 'codeBlock') return <pre>{lang === 'diff' ? diffLines(String(content)) : inner}</pre>;
  if (type === 'channel') return h('a', { href: `#${id}` }, h('mark', null, inner));
  if (type === 'timestamp') return <time>{timeAgo(Number(node.timestamp) * 1000)}</time>;
  if (target) return link(target, inner);
  const tag = TAGS[type];
  return tag ? h(tag, null, inner) : inner;
}

/** A link to a Discord message stays in the preview. Only a web address is a link at all. */
function link(target: string, label: ComponentChild) {
  const place = MESSAGE_LINK.exec(target)?.[1];
  if (place) return <a href={`#${place}`}>{label}</a>;
  if (!/^https?:\/\//.test(target)) return label;
  return (
    <a href={target} target="_blank" rel="noreferrer">
      {label}
    </a>
  );
}

/** In the page's language, which may not be the browser's. */
function timeAgo(time: number) {
  const minutes = Math.round((time - Date.now()) / 60_000);
  const format = new Intl.RelativeTimeFormat(document.documentElement.lang, { numeric: 'auto' });
  if (Math.abs(minutes) >= 60) return format.format(Math.round(minutes / 60), 'hour');
  return format.format(minutes, minutes === 0 ? 'second' : 'minute');
}

function diffLines(patch: string) {
  return patch.split(/^/m).map((line) => h('span', { class: DIFF_LINES[line.charAt(0)] }, line));
}
