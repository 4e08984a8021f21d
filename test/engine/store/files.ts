import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { onTestFinished } from 'vitest';
import type { Table } from '../../../src/core/state.ts';
import { openStore, type Store } from '../../../src/engine/store/store.ts';

export function scratchPath(): string {
  const folder = mkdtempSync(join(tmpdir(), 'teamlead-store-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'state.sqlite');
}

export async function withStore<T>(path: string, use: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore(path);
  try {
    return await use(store);
  } finally {
    await store.close();
  }
}

/** Goes behind the store's back. */
export function withDatabase<T>(path: string, use: (database: DatabaseSync) => T): T {
  using database = new DatabaseSync(path);
  return use(database);
}

export function copyOfFixture(format: number): string {
  const path = scratchPath();
  copyFileSync(new URL(`fixtures/format-${format}.sqlite`, import.meta.url), path);
  return path;
}

/** Every record as it is written in the file. */
export function recordsIn(path: string) {
  const rows = withDatabase(path, (database) => database.prepare('SELECT key, value FROM keyv ORDER BY key').all());
  return rows.map(({ key, value }) => {
    const [, table, id] = String(key).split(':') as [string, Table, string];
    return { table, id, row: JSON.parse(String(value)) };
  });
}
