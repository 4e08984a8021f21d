import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import type { StoredFile } from '../../src/core/values.ts';
import { type Card, line, verbatim } from '../../src/discord/cards/card.ts';
import { compose, type Message } from '../../src/discord/outbound/compose.ts';
import { mask, SECRET } from './samples.ts';

const MEBIBYTE = 2 ** 20;
const folder = await mkdtemp(join(tmpdir(), 'compose-'));
afterAll(() => rm(folder, { recursive: true }));

async function stored(name: string, data: Buffer): Promise<StoredFile> {
  await writeFile(join(folder, name), data);
  return { name, path: join(folder, name), bytes: data.length };
}

function send(card: Partial<Card>, isPlain = false): Promise<Message> {
  return compose({ blocks: [line('Here')], ...card }, { language: 'en', mask, isPlain });
}

test('a message that overflows keeps its start and its footer, and is attached whole', async () => {
  const blocks = Array.from({ length: 300 }, (_, index) => line(`line ${index}`));
  const { content, files } = await send({ blocks, footer: ['the end'] });
  expect(content).toMatch(/^line 0\n.*The whole is attached\.\n-# the end$/s);
  expect(String(files[0]?.data).split('\n')).toHaveLength(300);
});

test('a log keeps its end', async () => {
  const log = verbatim('first\nsecond\nlast', { room: { characters: 100, lines: 1 }, keep: 'end' });
  expect((await send({ blocks: [log] })).content).toBe('```\n…last\n```');
});

test('secrets are masked in files of any encoding, and other bytes are untouched', async () => {
  const image = Buffer.from([0x89, 0x50, 0xff, 0x00, 0xfe]);
  const files = [
    await stored('notes.txt', Buffer.from(`密码 ${SECRET}`)),
    await stored('old.log', Buffer.from(`café ${SECRET}`, 'latin1')),
    await stored('image.png', image),
  ];
  expect((await send({ files })).files.map(({ data }) => data)).toEqual([
    Buffer.from('密码 [masked]'),
    Buffer.from('café [masked]', 'latin1'),
    image,
  ]);
});

test('a file that is too large or gone is named with its path', async () => {
  const files = [
    { name: 'video.mp4', path: '/data/video.mp4', bytes: 11 * MEBIBYTE },
    { name: 'gone.txt', path: join(folder, 'gone.txt'), bytes: 1 },
  ];
  const message = await send({ files });
  expect(message.content).toContain('video.mp4 (11 MiB) is too large to attach. `/data/video.mp4`');
  expect(message.content).toContain('gone.txt could not be attached.');
  expect(message.files).toEqual([]);
});

test('files that fit one by one are still held to the size of a request', async () => {
  const data = Buffer.alloc(8 * MEBIBYTE);
  const { files, content } = await send({ files: ['a', 'b', 'c'].map((name) => ({ name, data })) });
  expect(files.map(({ name }) => name)).toEqual(['a', 'b']);
  expect(content).toContain('c (8 MiB) is too large');
});

test('the plain form has no files and no links, and says what it left out', async () => {
  const card = { blocks: [line('see https://example.com')], files: [await stored('a.txt', Buffer.from('a'))] };
  const { content, files } = await send(card, true);
  expect(content).not.toContain('https://');
  expect(content).toContain('a.txt could not be attached.');
  expect(files).toEqual([]);
});
