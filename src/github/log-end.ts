import { stripVTControlCharacters } from 'node:util';
import { shorten } from './shorten.ts';

export const LONGEST_OUTPUT = 8000;
const LONGEST_LINE = 1000;

const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/;
const CLEAN_UP = /^(Post job cleanup\.|Cleaning up orphan processes)/;

/** The lines of an Actions log that lead up to its last error, or else to its clean-up. Memory does not grow with it. */
export async function endOfLog(chunks: AsyncIterable<string>): Promise<string> {
  const recent: string[] = [];
  let length = 0;
  let end: string | undefined;
  for await (const raw of linesOf(chunks)) {
    const plain = stripVTControlCharacters(raw.replace(TIMESTAMP, '')).trimEnd();
    if (plain === '##[endgroup]') continue;
    if (CLEAN_UP.test(plain)) end ??= recent.join('\n');

    const line = shorten(plain.replace(/^##\[group\]/, '').replace(/^##\[error\]/, 'Error: '), LONGEST_LINE);
    recent.push(line);
    length += line.length + 1;
    while (length > LONGEST_OUTPUT) length -= (recent.shift()?.length ?? 0) + 1;
    if (plain.startsWith('##[error]')) end = recent.join('\n');
  }
  return (end ?? recent.join('\n')).trim();
}

/** Unlike `readline`, this does not gather a line of any length. */
async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = (unfinished + chunk).split('\n');
    unfinished = lines.pop()?.slice(0, LONGEST_OUTPUT) ?? '';
    yield* lines;
  }
  yield unfinished;
}
