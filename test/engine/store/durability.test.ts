import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { execa, execaNode } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { openStore } from '../../../src/engine/store/store.ts';
import { batchesIn, whole } from './batches.ts';
import { scratchPath, withStore } from './files.ts';

const WRITER = fileURLToPath(new URL('writer.ts', import.meta.url));
const hasPrlimit = !(await execa('prlimit', ['--version'], { reject: false })).failed;

interface Writer {
  pid: number | undefined;
  /** Resolves with the answer to the first batch. */
  commit(...batches: number[]): Promise<unknown>;
  /** Resolves with every answer that the writer gave. */
  kill(): Promise<unknown[]>;
  nextAnswer(): Promise<unknown>;
}

function startWriter(path: string): Writer {
  const child = execaNode(WRITER, [path], { ipc: true, reject: false });
  const answers = child.getEachMessage();
  onTestFinished(() => void child.kill('SIGKILL'));
  const nextAnswer = async (): Promise<unknown> => (await answers.next()).value;
  return {
    pid: child.pid,
    nextAnswer,
    commit: (...batches) => child.sendMessage(batches).then(nextAnswer),
    async kill() {
      child.kill('SIGKILL');
      return (await child).ipcOutput;
    },
  };
}

function storedBatches(path: string): Promise<number[]> {
  return withStore(path, async (store) => batchesIn(await store.load()));
}

test.for([1, 7, 30, 120])(
  'kill -9 after %i commits leaves a whole batch, and all that was acknowledged',
  async (count) => {
    const path = scratchPath();
    const writer = startWriter(path);
    await writer.commit(...Array.from({ length: 100_000 }, (_, index) => index + 1));
    for (let seen = 1; seen < count; seen++) await writer.nextAnswer();
    const acknowledged = (await writer.kill()).length;

    const stored = await storedBatches(path);
    expect(stored).toEqual(whole(stored[0] ?? 0));
    expect(stored[0]).toBeGreaterThanOrEqual(acknowledged);
  },
);

test('a second opener is refused by name, until the first is killed', async () => {
  const path = scratchPath();
  const writer = startWriter(path);
  await writer.commit(1);
  await expect(openStore(path)).rejects.toMatchObject({ problem: { code: 'store-in-use', path } });
  expect(await writer.commit(2)).toBe('stored');

  await writer.kill();
  expect(await storedBatches(path)).toEqual(whole(2));
});

test.runIf(hasPrlimit).for(['stays full', 'gets room'])(
  'a full disk that %s loses nothing acknowledged',
  async (fate) => {
    const path = scratchPath();
    const writer = startWriter(path);
    const limitFiles = (bytes: number | string): Promise<unknown> =>
      execa('prlimit', [`--pid=${writer.pid}`, `--fsize=${bytes}:`]);
    await writer.commit(1);
    // Room for part of a batch.
    await limitFiles(statSync(`${path}-wal`).size + 10_000);
    expect(await writer.commit(2)).toMatch(/^Cannot write .*Check that the disk has room/);

    if (fate === 'gets room') {
      await limitFiles('unlimited');
      expect(await writer.commit(3)).toBe('stored');
    }
    await writer.kill();
    expect(await storedBatches(path)).toEqual(whole(fate === 'gets room' ? 3 : 1));
  },
);
