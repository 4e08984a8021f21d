import { channelMention, TimestampStyles, time } from 'discord.js';
import type { Block, Passage, Span } from '../cards/card.ts';
import { codeBlock, escapeProse, inlineCode, reveal, withoutControls } from './escape.ts';

export type Mask = (text: string) => string;

const SPAN_LENGTH = 500;
const WEB_ADDRESS = /^https?:\/\/[^\s<>]+$/;

/** Text is masked first: once it is clipped or escaped, a secret in it can no longer be recognised. */
export function writeSpans(spans: Span[], mask: Mask): string {
  return spans.map((span) => writeSpan(span, mask)).join('');
}

export function writeBlock(block: Block, mask: Mask): Fitted {
  if (block.kind === 'line') {
    return { text: `${block.small ? '-# ' : ''}${writeSpans(block.spans, mask)}`, isWhole: true };
  }
  if (block.kind === 'code') return fitPassage(mask(block.text), block, (text) => codeBlock(text, block.syntax));

  const speaker = block.speaker ? `${writeSpan({ text: block.speaker, style: 'bold' }, mask)} ` : '';
  const paragraphs = mask(withoutControls(block.text))
    .split('\n')
    .filter((paragraph) => paragraph.trim());
  return fitPassage(
    paragraphs.join('\n'),
    block,
    (text) => `> ${speaker}${escapeProse(text).replaceAll('\n', '\n> ')}`,
  );
}

/** A block in full, for an attachment. Discord previews it, so invisible characters in code are shown here too. */
export function plainText(block: Block, mask: Mask): string {
  if (block.kind === 'line') return mask(block.spans.map(plainSpan).join(''));
  if (block.kind === 'code') return reveal(mask(block.text));
  return mask(withoutControls(block.speaker ? `${block.speaker} ${block.text}` : block.text));
}

/** For buttons and menus, which show no Markdown. */
export function writeLabel(text: string, length: number, mask: Mask): string {
  return clip(oneLine(text, mask).trim(), length, (label) => label).text || '…';
}

function writeSpan(span: Span, mask: Mask): string {
  if (typeof span === 'string') return writeSpan({ text: span }, mask);
  if ('channelId' in span) return channelMention(span.channelId);
  if ('time' in span) return time(new Date(span.time), TimestampStyles.RelativeTime);
  if ('url' in span) {
    const url = mask(span.url);
    if (!WEB_ADDRESS.test(url) || url.length > SPAN_LENGTH || reveal(url) !== url) return writeSpan(url, mask);
    return span.label ? `[${writeSpan(span.label, mask)}](${url})` : `<${url}>`;
  }
  const { text, style, length = SPAN_LENGTH } = span;
  if (style === 'code') return clip(mask(text), length, inlineCode).text;
  const prose = clip(oneLine(text, mask), length, escapeProse).text;
  return style === 'bold' && prose.trim() ? `**${prose.trim()}**` : prose;
}

function plainSpan(span: Span): string {
  if (typeof span === 'string') return withoutControls(span);
  if ('channelId' in span) return channelMention(span.channelId);
  if ('time' in span) return new Date(span.time).toISOString();
  if ('url' in span) return reveal(span.url);
  return span.style === 'code' ? reveal(span.text) : withoutControls(span.text);
}

function oneLine(text: string, mask: Mask): string {
  return mask(withoutControls(text)).replace(/\s+/g, ' ');
}

interface Fitted {
  text: string;
  isWhole: boolean;
}

type Format = (text: string) => string;

function fitPassage(text: string, { room, keep }: Passage, format: Format): Fitted {
  const lines = text.split('\n');
  const kept = (keep === 'end' ? lines.slice(-room.lines) : lines.slice(0, room.lines)).join('\n');
  return clip(text, room.characters, format, { keep, most: kept.length });
}

/** Formats as much of `text` as comes to `room` characters once formatted. An ellipsis marks where it was cut. */
function clip(
  text: string,
  room: number,
  format: Format,
  { keep = 'start', most = text.length }: { keep?: Passage['keep']; most?: number } = {},
): Fitted {
  for (let length = Math.min(most, room); ;) {
    const isWhole = length >= text.length;
    const formatted = format(isWhole ? text : cut(text, length, keep));
    if (formatted.length <= room || length === 0) return { text: formatted, isWhole };
    length = Math.floor((length * room) / formatted.length);
  }
}

function cut(text: string, length: number, keep: Passage['keep']): string {
  if (keep === 'end') return `…${text.slice(text.length - length).replace(/^\p{Cs}/u, '')}`;
  return `${text.slice(0, length).replace(/\p{Cs}$/u, '')}…`;
}
