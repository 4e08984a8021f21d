import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';

const HEAD_LENGTH = 4000;
const TAIL_LENGTH = 12_000;

/** Text of any length in fixed memory. The start says what ran, and the end says what went wrong. */
export class BoundedText {
  #head = '';
  #tail = '';
  #length = 0;

  add(chunk: string): void {
    const room = HEAD_LENGTH - this.#head.length;
    this.#head += chunk.slice(0, room);
    this.#tail = (this.#tail + chunk.slice(room)).slice(-TAIL_LENGTH);
    this.#length += chunk.length;
  }

  get isCut(): boolean {
    return this.#length > HEAD_LENGTH + TAIL_LENGTH;
  }

  toString(): string {
    if (!this.isCut) return plain(this.#head + this.#tail);
    // Half of a secret would no longer be recognised and masked, so a word that was cut goes altogether.
    const head = this.#head.replace(/(?<!\S)\S{1,500}$/, '');
    const tail = this.#tail.replace(/^\S{1,500}(?!\S)/, '');
    return plain(`${head}\n[${this.#length - head.length - tail.length} characters left out]\n${tail}`);
  }
}

export async function readBounded(stream: Readable): Promise<string> {
  const text = new BoundedText();
  for await (const chunk of stream.setEncoding('utf8') as AsyncIterable<string>) text.add(chunk);
  return text.toString();
}

function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, '\n').trimEnd();
}
