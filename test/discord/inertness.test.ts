import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { language } from '../../src/core/values.ts';
import { reveal } from '../../src/discord/outbound/escape.ts';
import { ASKER, everyView, SECRET, show } from './samples.ts';

const RUNS = { seed: 7, numRuns: 60 };
const TRICKS = [
  ...['@everyone', '@here', '<@666>', '<@&666>', '<#666>', '</team run:666>', '<t:666:R>', '[x](https://evil.test)'],
  ...['```', '``', '`', '\\', '**', '__', '||', '~~', '\n# ', '\n-# ', '\n>>> ', '\n- # ', '\n', '\r', ' ', ']', '('],
  ...['\u202e', '\u2066', '\u0000', '\u001b[2J', 'discord.gg/x', '汉字', '👩‍💻', 'word'],
];

function texts(...extras: string[]): fc.Arbitrary<string> {
  const piece = fc.oneof(fc.constantFrom(...TRICKS, ...extras), fc.string({ unit: 'binary', maxLength: 4 }));
  const pieces = fc.array(piece, { minLength: 1, maxLength: 12 });
  return fc.tuple(pieces, fc.constantFrom(1, 1, 10, 200)).map(([parts, times]) => parts.join('').repeat(times));
}

/** What Discord would still interpret: it reads escapes and code from left to right, and nothing inside them. */
function liveMarkdown(content: string): string {
  return content.replace(/\\[^\w\s]|```\w*\n[\s\S]*?\n```|`[^`\n]+`|<https?:[^\s>]+>/g, '∎');
}

test('every card fits Discord, whatever its text and language', async () => {
  const property = fc.asyncProperty(texts(), fc.constantFrom(...language.options), async (text, language) => {
    for (const view of everyView(text)) {
      const { content, components, files } = await show(view, { language });
      const buttons = components.flatMap((row) => row.components);
      expect(content.length).toBeLessThanOrEqual(2000);
      expect(Buffer.byteLength(content + JSON.stringify(components))).toBeLessThanOrEqual(9000);
      expect(content).not.toMatch(/\p{Cs}/u);
      expect(content.endsWith(`<@${ASKER}>`)).toBe(true);
      expect(files.length).toBeLessThanOrEqual(10);
      expect(components.every((row) => row.components.length <= 5)).toBe(true);
      expect(buttons.every((item) => 'label' in item && item.label?.trim() && item.label.length <= 80)).toBe(true);
    }
  });
  await fc.assert(property, RUNS);
});

test('no text can mention, link, format or reorder anything', async () => {
  const property = fc.asyncProperty(texts(), async (text) => {
    for (const view of everyView(text)) {
      const { content, allowedMentions } = await show(view);
      expect(allowedMentions).toEqual({ parse: [], users: [ASKER] });
      expect(content).not.toMatch(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/u);
      expect(liveMarkdown(content)).not.toMatch(
        /@everyone|@here|<(?:[@#/]|t:)[^>]*666|\]\(https:\/\/evil|discord\.gg\/|`|\|\||~~|__|^(?:> |- )*#+ |^>>>|^> -# /m,
      );
    }
  });
  await fc.assert(property, RUNS);
});

test('no part of a secret survives clipping or escaping, in a card or in its files', async () => {
  const property = fc.asyncProperty(texts(SECRET, SECRET), fc.nat(60), async (text, offset) => {
    for (const view of everyView('x'.repeat(offset) + SECRET + text)) {
      const { files, ...rest } = await show(view);
      expect(JSON.stringify(rest) + files.map(({ data }) => data).join()).not.toContain('hunt');
    }
  });
  await fc.assert(property, { ...RUNS, numRuns: 30 });
});

test('a command can be read back exactly from its card or, if it is long, from its attachment', async () => {
  const unspell = (shown: string): string =>
    shown.replace(/⟨U\+(\w+)⟩/g, (_, hex) => String.fromCodePoint(Number.parseInt(hex, 16)));
  const property = fc.asyncProperty(texts('⟨U+0041⟩'), async (command) => {
    const action = { kind: 'command', command, sandboxed: true } as const;
    const topic = { kind: 'permission', action, scope: action, purpose: 'member' } as const;
    const { content, files } = await show({ kind: 'decision', topic });
    const [, shown = '', ...rest] = content.split(/\n```\n?/);
    expect(rest).toEqual([expect.stringContaining('Always allow')]);
    expect(unspell(files[0]?.data.toString() ?? shown)).toBe(command);
  });
  await fc.assert(property, { ...RUNS, numRuns: 300 });
});

test('characters that cannot be seen are spelled out, and ordinary ones are not', () => {
  expect(reveal('rm\u00a0-rf \u202egpj.exe\r')).toBe('rm⟨U+00A0⟩-rf ⟨U+202E⟩gpj.exe⟨U+000D⟩');
  expect(reveal('echo "你好"\n\tls')).toBe('echo "你好"\n\tls');
});
