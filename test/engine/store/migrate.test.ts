import { once } from 'node:events';
import { readdirSync, readFileSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { FORMAT } from '../../../src/engine/store/migrate.ts';
import { openStore } from '../../../src/engine/store/store.ts';
import { copyOfFixture, recordsIn, withDatabase, withStore } from './files.ts';

const formatOf = (path: string) =>
  withDatabase(path, (database) => database.prepare('PRAGMA user_version').get()?.user_version);
const edit = (path: string, sql: string) => withDatabase(path, (database) => database.exec(sql));
const upgrade = (path: string) => withStore(path, (store) => store.load());

test('an upgrade keeps a copy of the old file, and happens once', async () => {
  const path = copyOfFixture(1);
  const old = recordsIn(path);
  await upgrade(path);
  const upgraded = readFileSync(path);
  await upgrade(path);

  expect(readFileSync(path).equals(upgraded)).toBe(true);
  expect([formatOf(path), formatOf(`${path}.format-1`)]).toEqual([FORMAT, 1]);
  expect(recordsIn(`${path}.format-1`)).toEqual(old);
  expect(readdirSync(dirname(path))).toEqual([basename(path), `${basename(path)}.format-1`]);
});

test("today's spend still counts after an upgrade", async () => {
  const path = copyOfFixture(1);
  edit(path, `UPDATE keyv SET value = json_set(value, '$.spend.day', 'Tue Jan 15 2030') WHERE key = 'live:teams:main'`);
  expect((await upgrade(path)).teams.main?.spend.day).toBe('2030-01-15');
});

test('a live record that cannot be upgraded leaves the file as it was', async () => {
  const path = copyOfFixture(1);
  edit(path, "UPDATE keyv SET value = '{}' WHERE key = 'live:teams:main'");
  const bytes = readFileSync(path);
  await expect(openStore(path)).rejects.toMatchObject({
    problem: { code: 'store-damaged', detail: expect.stringContaining('teams main') },
  });
  expect(readFileSync(path).equals(bytes)).toBe(true);
});

test('a damaged record in the history does not block an upgrade', async () => {
  const path = copyOfFixture(1);
  edit(path, "INSERT INTO keyv VALUES ('past:tasks:torn', '{')");
  await withStore(path, (store) =>
    expect(store.recall('tasks', 'torn')).rejects.toMatchObject({ problem: { code: 'store-damaged' } }),
  );
  expect(formatOf(path)).toBe(FORMAT);
});

test.for([
  ['the copy is being made', '.format-1.new'],
  ['records are being rewritten', '.sqlite-journal'],
])('kill -9 while %s loses nothing', async ([, sign = '']) => {
  const [path, undisturbed] = [copyOfFixture(1), copyOfFixture(1)];
  // Enough history that the kill lands in the middle.
  const multiply = `WITH RECURSIVE copy(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < 200)
    INSERT INTO keyv SELECT key || '.' || n, value FROM keyv, copy WHERE key LIKE 'past:%'`;
  for (const file of [path, undisturbed]) edit(file, multiply);
  const old = recordsIn(path);

  const writer = execaNode(fileURLToPath(new URL('writer.ts', import.meta.url)), [path], { ipc: true, reject: false });
  const watcher = watch(dirname(path), (_, name) => name?.endsWith(sign) && writer.kill('SIGKILL'));
  onTestFinished(() => watcher.close());
  await once(writer.nodeChildProcess, 'exit');

  await Promise.all([upgrade(path), upgrade(undisturbed)]);
  expect(JSON.stringify(recordsIn(path))).toBe(JSON.stringify(recordsIn(undisturbed)));
  expect(JSON.stringify(recordsIn(`${path}.format-1`))).toBe(JSON.stringify(old));
});
