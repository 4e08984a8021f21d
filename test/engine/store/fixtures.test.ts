import { copyFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Row, Table } from '../../../src/core/state.ts';
import { FORMAT } from '../../../src/engine/store/format.ts';
import { scratchPath, withDatabase, withStore } from './files.ts';

interface Stored {
  table: Table;
  id: string;
  row: object;
}

function copyOfFixture(format: number): string {
  const path = scratchPath();
  copyFileSync(new URL(`fixtures/format-${format}.sqlite`, import.meta.url), path);
  return path;
}

function recordsOf(format: number): Stored[] {
  const rows = withDatabase(copyOfFixture(format), (database) => database.prepare('SELECT key, value FROM keyv').all());
  return (rows as { key: string; value: string }[]).map(({ key, value }) => {
    const [, table, id] = key.split(':');
    return { table, id, row: JSON.parse(value) } as Stored;
  });
}

test.for(Array.from({ length: FORMAT }, (_, index) => index + 1))('a file of format %i opens whole', async (format) => {
  await withStore(copyOfFixture(format), async (store) => {
    const live = await store.load();
    for (const { table, id, row } of recordsOf(format)) {
      expect(live[table][id] ?? (await store.recall(table, id)), `${table} ${id}`).toMatchObject(row);
    }
  });
});

test('the first fixture holds every table, and every kind of view, decision and message', () => {
  const records = recordsOf(1);
  const rowsOf = <T extends Table>(wanted: T): Row<T>[] =>
    records.flatMap(({ table, row }) => (table === wanted ? (row as Row<T>) : []));
  const countKinds = (things: { kind: string }[]): number => new Set(things.map(({ kind }) => kind)).size;

  expect(new Set(records.map(({ table }) => table)).size).toBeGreaterThanOrEqual(12);
  expect(countKinds(rowsOf('posts').map(({ view }) => view))).toBeGreaterThanOrEqual(16);
  expect(countKinds(rowsOf('decisions').map(({ subject }) => subject))).toBeGreaterThanOrEqual(10);
  expect(countKinds(rowsOf('tasks').flatMap(({ inbox }) => inbox.map(({ body }) => body)))).toBeGreaterThanOrEqual(15);
});
