import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { MemberLogs } from '../../core/ports.ts';
import type { Clock } from '../../system/clock.ts';
import { attempt } from '../../system/errors.ts';
import type { Paths } from '../../system/paths.ts';
import type { Secrets } from '../../system/secrets.ts';

const ROTATE_AT_BYTES = 5 * 1024 * 1024;
const LINE_LENGTH = 2000;

/** Each line opens the file anew, so that the folder can be deleted at any time. One older file is kept. */
export function createMemberLogs({
  paths,
  secrets,
  clock,
}: {
  paths: Paths;
  secrets: Secrets;
  clock: Clock;
}): MemberLogs {
  return {
    write(team, member, text) {
      const path = paths.memberLog(team, member);
      const time = new Date(clock.now()).toTimeString().slice(0, 8);
      attempt(() => {
        const size = statSync(path, { throwIfNoEntry: false })?.size;
        if (size === undefined) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
        else if (size > ROTATE_AT_BYTES) renameSync(path, `${path}.1`);
        appendFileSync(path, `[${time}] ${asOneLine(secrets.mask(stripVTControlCharacters(text)))}\n`, { mode: 0o600 });
      });
    },
    async tail(team, member, count) {
      const path = paths.memberLog(team, member);
      const linesOf = async (file: string): Promise<string[]> =>
        (await readFile(file, 'utf8').catch(() => '')).split('\n').slice(-count - 1, -1);
      const lines = await linesOf(path);
      return lines.length < count ? [...(await linesOf(`${path}.1`)), ...lines].slice(-count) : lines;
    },
  };
}

/** So that no text can pose as a line of its own, or drive the terminal that shows it. */
function asOneLine(text: string): string {
  const line = text
    .trim()
    .replace(/\r?\n/g, ' ⏎ ')
    .replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, ' ');
  return line.length > LINE_LENGTH
    ? `${line.slice(0, LINE_LENGTH)}… (${line.length - LINE_LENGTH} more characters)`
    : line;
}
