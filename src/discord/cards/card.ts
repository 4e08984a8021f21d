import type { APIButtonComponentWithCustomId, APIStringSelectComponent } from 'discord.js';
import type { StoredFile } from '../../core/values.ts';

/** Part of a line. Whatever it holds is shown as it is: a card has no way to pass Markdown or a mention through. */
export type Span =
  | string
  | { text: string; length?: number; style?: 'bold' | 'code' }
  | { url: string; label?: string }
  | { channelId: string }
  | { time: number };

/** Lets a card say `condition && part`. */
export type Maybe<T> = T | false | undefined | '';

export interface Line {
  kind: 'line';
  spans: Span[];
  small: boolean;
}

/** Text of any length. What exceeds its room is left out, and the whole is attached if it has a `fileName`. */
export interface Passage {
  kind: 'quote' | 'code';
  text: string;
  room: { characters: number; lines: number };
  fileName?: string;
  /** Leads a quote, in bold. */
  speaker?: string;
  syntax?: 'diff';
  keep?: 'start' | 'end';
}

export type Block = Line | Passage;
export type Attachment = StoredFile | { name: string; data: Buffer };

/** A message's content, before it is masked, escaped and fitted to Discord's limits. */
export interface Card {
  blocks: Maybe<Block>[];
  /** Small print on the last line, which is always shown. */
  footer?: Maybe<Span>[];
  buttons?: Maybe<APIButtonComponentWithCustomId>[];
  /** In place of `buttons` when part of the card can be neither shown nor attached. */
  buttonsIfPartial?: Card['buttons'];
  menu?: APIStringSelectComponent;
  files?: Attachment[];
}

export function line(...spans: Maybe<Span>[]): Line {
  return { kind: 'line', spans: present(spans), small: false };
}

export function small(...spans: Maybe<Span>[]): Line {
  return { ...line(...spans), small: true };
}

export function bold(text: string, length?: number): Span {
  return { text, length, style: 'bold' };
}

export function code(text: string, length?: number): Span {
  return { text, length, style: 'code' };
}

export function short(text: string, length: number): Span {
  return { text, length };
}

/** The parts that are there, with a dot between each two. */
export function dotted(...parts: Maybe<Span | Span[]>[]): Span[] {
  return present(parts).flatMap((part, index) => (index === 0 ? [part] : [' · ', part]).flat());
}

export function quote(text: string, options: Omit<Passage, 'kind' | 'text'>): Passage {
  return { kind: 'quote', text, ...options };
}

export function verbatim(text: string, options: Omit<Passage, 'kind' | 'text'>): Passage {
  return { kind: 'code', text, ...options };
}

/** A card of plain sentences, one to a line. */
export function notice(...sentences: Maybe<string>[]): Card {
  return { blocks: present(sentences).map((sentence) => line(sentence)) };
}

export function textFile(name: string, text: string): Attachment {
  return { name, data: Buffer.from(text) };
}

export function present<T>(parts: readonly Maybe<T>[]): T[] {
  return parts.filter((part): part is T => Boolean(part));
}
