import {
  type APIActionRowComponent,
  type APIAllowedMentions,
  type APIComponentInMessageActionRow,
  ComponentType,
  userMention,
} from 'discord.js';
import type { Language } from '../../core/values.ts';
import { WORDING, type Wording } from '../../language/wording.ts';
import { type Block, type Card, line, present, textFile } from '../cards/card.ts';
import { notAttached, type OutgoingFile, packFiles } from './attachments.ts';
import { withoutLinks } from './escape.ts';
import { type Mask, plainText, writeBlock, writeLabel, writeSpans } from './markdown.ts';

/**
 * Lengths are in UTF-16 units, each at most 3 bytes of UTF-8. The content and the labels of a full menu therefore stay
 * under the 9,000 bytes beyond which Discord fails messages that are otherwise legal.
 */
const CONTENT_LENGTH = 2000;
export const LABEL_LENGTH = 38;
export const MENU_SIZE = 10;
const ROW_SIZE = 5;
const OVERFLOW_FILE = 'message.txt';

type Row = APIActionRowComponent<APIComponentInMessageActionRow>;

export interface Message {
  content: string;
  components: Row[];
  files: OutgoingFile[];
  allowedMentions: APIAllowedMentions;
}

export interface ComposeOptions {
  language: Language;
  mask: Mask;
  /** The one user to mention. */
  mention?: string;
  /** With no files and no links, for when Discord has refused the message as it was. */
  isPlain?: boolean;
}

/** Everything that the bot says passes through here, to be masked, escaped and fitted to Discord's limits. */
export async function compose(card: Card, options: ComposeOptions): Promise<Message> {
  const { language, mask, mention, isPlain } = options;
  const t = WORDING[language];
  const blocks = present(card.blocks);
  const written = blocks.map((block) => writeAttaching(block, options));

  const wanted = [...written.flatMap(({ files }) => files), ...(card.files ?? [])];
  const { attached, omissions } = isPlain
    ? { attached: [], omissions: wanted.map((file) => notAttached(file, t)) }
    : await packFiles(wanted, mask, t);

  const parts = [...written.map(({ text }) => text), ...omissions.map((note) => writeBlock(note, mask).text)];
  const { content, overflows } = fitContent(parts, footerOf(card, options), t, options);
  if (overflows && !isPlain) {
    const whole = [...blocks, ...omissions].map((block) => plainText(block, mask)).join('\n');
    attached.push({ name: OVERFLOW_FILE, data: Buffer.from(whole) });
  }
  const isPartial = omissions.length > 0 || (overflows && isPlain);
  return {
    content,
    components: rowsOf({ ...card, buttons: (isPartial && card.buttonsIfPartial) || card.buttons }, mask),
    files: attached,
    allowedMentions: { parse: [], users: mention ? [mention] : [] },
  };
}

function writeAttaching(block: Block, options: ComposeOptions): { text: string; files: NonNullable<Card['files']> } {
  const { language, mask, isPlain } = options;
  const { text, isWhole } = writeBlock(block, mask);
  if (isWhole || block.kind === 'line' || !block.fileName) return { text, files: [] };
  const files = [textFile(block.fileName, plainText(block, mask))];
  return { text: isPlain ? text : `${text}\n-# 📎 ${WORDING[language].cards.restAttached}`, files };
}

/** The mention comes last, because a phone's notification shows only the start of a message. */
function footerOf({ footer = [] }: Card, { mask, mention }: ComposeOptions): string {
  const parts = present([writeSpans(present(footer), mask), mention && userMention(mention)]);
  return parts.length > 0 ? `-# ${parts.join(' · ')}` : '';
}

function fitContent(
  parts: string[],
  footer: string,
  t: Wording,
  { mask, isPlain }: ComposeOptions,
): { content: string; overflows: boolean } {
  const join = (shown: string[]): string => {
    const content = present([...shown, footer]).join('\n');
    return isPlain ? withoutLinks(content) : content;
  };
  if (join(parts).length <= CONTENT_LENGTH) return { content: join(parts), overflows: false };

  const rest = isPlain ? t.cards.notAttached(OVERFLOW_FILE) : t.cards.restAttached;
  const pointer = writeBlock(line(`📎 ${rest}`), mask).text;
  const count = parts.findIndex((_, index) => join([...parts.slice(0, index + 1), pointer]).length > CONTENT_LENGTH);
  return { content: join([...parts.slice(0, count), pointer]), overflows: true };
}

function rowsOf({ buttons = [], menu }: Card, mask: Mask): Row[] {
  const labelled = <T extends { label?: string }>(item: T): T => ({
    ...item,
    label: writeLabel(item.label ?? '', LABEL_LENGTH, mask),
  });
  const rows: Row['components'][] = menu ? [[{ ...menu, options: menu.options.map(labelled) }]] : [];
  const remaining = present(buttons).map(labelled);
  while (remaining.length > 0) rows.push(remaining.splice(0, ROW_SIZE));
  return rows.map((components) => ({ type: ComponentType.ActionRow, components }));
}
