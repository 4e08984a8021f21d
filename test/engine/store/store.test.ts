import { readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../../src/core/errors.ts';
import { type Change, emptyState, type Row } from '../../../src/core/state.ts';
import { FORMAT } from '../../../src/engine/store/migrate.ts';
import { openStore } from '../../../src/engine/store/store.ts';
import { describeError } from '../../../src/language/wording.ts';
import { batch, batchesIn, whole } from './batches.ts';
import { scratchPath, withDatabase, withStore } from './files.ts';

function planAt(stage: Row<'plans'>['stage']): Change {
  const lists = { files: [], tasks: [], feedback: [], reports: [], cancelled: [], artifacts: [] };
  const row = {
    id: 'n1',
    team: 't',
    goal: 'Ship',
    askedBy: { id: '1', name: 'a' },
    stage,
    attempt: 0,
    usd: 0,
    ...lists,
  };
  return { table: 'plans', id: row.id, row };
}

async function usedPath(): Promise<string> {
  const path = scratchPath();
  await withStore(path, (store) => store.commit([...batch(1), planAt('finished')]));
  return path;
}

function runSql(sql: string): (path: string) => void {
  return (path) => withDatabase(path, (database) => void database.exec(sql));
}

test('a new file holds the empty state', async () => {
  expect(await withStore(scratchPath(), (store) => store.load())).toEqual(emptyState());
});

test('a record leaves the live ones when it is finished, and comes back when it is taken up again', async () => {
  await withStore(scratchPath(), async (store) => {
    const shelves = async (): Promise<unknown[]> => [(await store.load()).plans.n1, await store.recall('plans', 'n1')];
    await store.commit([planAt('finished')]);
    expect(await shelves()).toEqual([undefined, planAt('finished').row]);
    await store.commit([planAt('running')]);
    expect(await shelves()).toEqual([planAt('running').row, undefined]);
    await store.commit([{ table: 'plans', id: 'n1', row: undefined }]);
    expect(await shelves()).toEqual([undefined, undefined]);
  });
});

test('a batch that fails half-way stores none of itself', async () => {
  await withStore(await usedPath(), async (store) => {
    const unwritable = { table: 'cursors', id: '1', row: { messageId: 1n } } as unknown as Change;
    await expect(store.commit([...batch(2), unwritable])).rejects.toThrow(UserError);
    expect(batchesIn(await store.load())).toEqual(whole(1));
  });
});

test('closing leaves everything in one file', async () => {
  const path = await usedPath();
  expect(readdirSync(dirname(path))).toEqual([basename(path)]);
});

test('a store that has only been read already keeps a second opener out', async () => {
  const path = await usedPath();
  await withStore(path, () => expect(openStore(path)).rejects.toMatchObject({ problem: { code: 'store-in-use' } }));
});

test('start-up reads none of the history', async () => {
  const path = await usedPath();
  runSql("UPDATE keyv SET value = 'unreadable' WHERE key LIKE 'past:%'")(path);
  await withStore(path, async (store) => {
    expect(batchesIn(await store.load())).toEqual(whole(1));
    await expect(store.recall('plans', 'n1')).rejects.toMatchObject({ problem: { code: 'store-damaged' } });
  });
});

test('a folder that is missing is named as such, not as damage', async () => {
  await expect(openStore(join(scratchPath(), 'state.sqlite'))).rejects.toMatchObject({
    problem: { code: 'store-unwritable' },
  });
});

describe('a file that cannot be used is explained, and left byte for byte as it was', () => {
  test.for<[string, (path: string) => void, RegExp]>([
    ['garbage', (path) => writeFileSync(path, 'not a database '.repeat(500)), /is damaged .*Restore it/],
    ['a few bytes', (path) => truncateSync(path, 10), /is damaged/],
    ['truncated', (path) => truncateSync(path, statSync(path).size / 2), /is damaged/],
    ['a record that is not JSON', runSql("UPDATE keyv SET value = '{' WHERE key = 'live:talks:k3'"), /is damaged/],
    ['a record of the wrong shape', runSql("UPDATE keyv SET value = '{}' WHERE key = 'live:talks:k3'"), /talks k3/],
    [
      'a foreign database',
      runSql('DROP TABLE keyv; CREATE TABLE photos (id); PRAGMA user_version = 0'),
      /not a teamlead/,
    ],
    ['a foreign database with a version', runSql('DROP TABLE keyv; CREATE TABLE photos (id)'), /not a teamlead/],
    ['a newer format', runSql(`PRAGMA user_version = ${FORMAT + 1}`), /newer teamlead .*Upgrade/],
  ])('%s', async ([, spoil, explanation]) => {
    const path = await usedPath();
    spoil(path);
    const bytes = readFileSync(path);

    const error = await withStore(path, (store) => store.load()).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UserError);
    expect(describeError(error, 'en')).toContain(path);
    expect(describeError(error, 'en')).toMatch(explanation);
    expect(readFileSync(path).equals(bytes)).toBe(true);
  });
});
