import { styleText } from 'node:util';
import type { MessageView } from '../test/rig/discord/index.ts';
import type { Demo } from './demo.ts';
import { plainText } from './markdown.ts';

const styled = (style: Parameters<typeof styleText>[0]) => (text: string) => styleText(style, text);
const blue = styled('blue');
const bold = styled('bold');
const cyan = styled('cyan');
const dim = styled('dim');
const yellow = styled('yellow');
const BOARD_ICON = '👥';

/** Prints the channel as it unfolds: each new message whole, and of an edit, the lines that are new. */
export function narrate({ world: { discord }, lines, names }: Demo) {
  const printed = new Map<string, string[]>();

  function catchUp() {
    for (const message of discord.messages(discord.channelId)) {
      const text = plainText(message.content, names()).trimEnd().split('\n');
      const before = printed.get(message.id);
      printed.set(message.id, text);
      if (!before) printMessage(message, text);
      // The board changes at every step, which would bury the rest.
      else if (!message.content.startsWith(BOARD_ICON)) printEdit(before, text);
    }
  }

  discord.changes.on('change', catchUp);
  return {
    action: (action: string) => console.log(`\n${bold(cyan(`${lines.user} ›`))} ${action}`),
    answer: ({ content }: MessageView) => printCard(dim('only you see this'), plainText(content, names()).split('\n')),
    stop: () => void discord.changes.off('change', catchUp),
  };
}

function printMessage({ notifies, buttons, files }: MessageView, text: string[]) {
  const extras = [...files.map(({ name }) => `📎 ${name}`), ...buttons.map((label) => `[${label}]`)];
  const mark = notifies ? bold(yellow('🔔 notifies')) : dim('silent');
  printCard(mark, extras.length > 0 ? [...text, blue(extras.join(' '))] : text);
}

function printEdit(before: string[], [headline = '', ...rest]: string[]) {
  const news = rest.filter((line) => !before.includes(line));
  if (news.length > 0) printCard(dim('edited in place'), [dim(headline), ...news]);
}

function printCard(mark: string, lines: string[]) {
  const body = lines.map((line) => `  ${dim('│')} ${line}`);
  console.log(['', `  ${bold('teamlead')} · ${mark}`, ...body].join('\n'));
}
