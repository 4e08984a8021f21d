import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';

const HEAD_LENGTH = 4000;
const TAIL_LENGTH = 12_000;

/** Reads a stream of any length in fixed memory. The start says what ran, and the end says what went wrong. */
export async function readBounded(stream: Readable): Promise<string> {
  let head = '';
  let tail = '';
  let length = 0;
  for await (const chunk of stream.setEncoding('utf8') as AsyncIterable<string>) {
    const room = HEAD_LENGTH - head.length;
    head += chunk.slice(0, room);
    tail = (tail + chunk.slice(room)).slice(-TAIL_LENGTH);
    length += chunk.length;
  }
  if (length === head.length + tail.length) return plain(head + tail);
  // Half of a secret would no longer be recognised and masked, so a word that was cut goes altogether.
  head = head.replace(/(?<!\S)\S{1,500}$/, '');
  tail = tail.replace(/^\S{1,500}(?!\S)/, '');
  return plain(`${head}\n[${length - head.length - tail.length} characters left out]\n${tail}`);
}

function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, '\n').trimEnd();
}
