import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { createMemberLogs } from '../../../src/agents/member/log.ts';
import { createSecrets } from '../../../src/system/secrets.ts';
import { scratchPaths } from '../../sandbox/scratch.ts';
import { FakeClock } from '../../simulation/fake-clock.ts';

const FIVE_MEBIBYTES = `${'x'.repeat(1023)}\n`.repeat(5 * 1024);

function adasLog() {
  const paths = scratchPaths();
  const logs = createMemberLogs({ paths, secrets: createSecrets(), clock: new FakeClock() });
  const path = paths.memberLog('web', 'ada');
  return {
    path,
    write(...lines: string[]) {
      for (const line of lines) logs.write('web', 'ada', line);
    },
    tail: async (count: number) => (await logs.tail('web', 'ada', count)).map((line) => line.replace(/^\S+ /, '')),
    /** Leaves the file full, with `lastLine` at its end. */
    fill: (lastLine: string) => appendFileSync(path, `${FIVE_MEBIBYTES}[22:00:00] ${lastLine}\n`),
  };
}

test('a full log is set aside, and only one older file is kept', () => {
  const { path, write, fill } = adasLog();
  write('first');
  fill('end of the first');
  write('second');
  fill('end of the second');
  write('third');

  expect(readdirSync(dirname(path)).sort()).toEqual(['ada.log', 'ada.log.1']);
  expect(readFileSync(path, 'utf8')).toBe('[22:00:00] third\n');
  expect(readFileSync(`${path}.1`, 'utf8').match(/(?<=\] ).+/g)).toEqual(['second', 'end of the second']);
});

test('the tail reads across a rotation', async () => {
  const { path, write, fill, tail } = adasLog();
  write('first');
  fill('before');
  write('after', 'last');

  expect(readFileSync(path, 'utf8')).not.toContain('before');
  expect(await tail(3)).toEqual(['before', 'after', 'last']);
  expect(await tail(1)).toEqual(['last']);
});

test('a log whose folder is deleted reads as empty, and starts again', async () => {
  const { path, write, tail } = adasLog();
  write('lost');
  rmSync(dirname(dirname(path)), { recursive: true });
  expect(await tail(5)).toEqual([]);

  write('anew');
  expect(await tail(5)).toEqual(['anew']);
});
