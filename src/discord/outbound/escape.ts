// discord.js's escapeMarkdown is not enough: it misses unpaired marks, subtext, quotes and mentions.

const ZERO_WIDTH_SPACE = '\u200b';

const MARKDOWN = new RegExp(
  [
    /[\\*~|`]/,
    /(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])/, // One inside a word does nothing, and a backslash there would break a URL.
    /(?<![\p{L}\p{N}])#(?=#*(?:\s|$))/u, // Headings and subtext
    /(?<=^|\s)>/, // Quotes
    /(?<=^|\])\(/, // Masked links
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

/** Mentions, timestamps, emoji and invitations are not Markdown, so a backslash does not reliably stop them. */
const BEFORE_SPECIAL_SYNTAX = /<(?=[@#/]|\w*:)|@(?=everyone|here)|discord(?=\.gg\/|(?:app)?\.com\/invite)/gi;

const CONTROLS = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;
const INVISIBLE = /(?![\n\t ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800⟨]/gu;

/** Drops the characters that could reorder or garble prose. */
export function withoutControls(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(CONTROLS, '');
}

export function escapeProse(text: string): string {
  return text.replace(MARKDOWN, '\\$&').replace(BEFORE_SPECIAL_SYNTAX, `$&${ZERO_WIDTH_SPACE}`);
}

/** Spells out every character that a reader could not see. `⟨` is among them, so no two texts look the same. */
export function reveal(text: string): string {
  return text.replace(INVISIBLE, codePointOf);
}

export function inlineCode(text: string): string {
  return `\`${reveal(text).replace(/[`\n]/g, codePointOf) || ' '}\``;
}

/** A lone backtick cannot end the block, so it stays as it is. */
export function codeBlock(text: string, syntax = ''): string {
  return `\`\`\`${syntax}\n${reveal(text).replace(/`(?=`)|(?<=`)`/g, codePointOf)}\n\`\`\``;
}

/** Leaves addresses readable, but not links. */
export function withoutLinks(text: string): string {
  return text.replace(/:\/\/(?!discord\.com\/channels\/)/g, `:${ZERO_WIDTH_SPACE}//`);
}

function codePointOf(character: string): string {
  return `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`;
}
