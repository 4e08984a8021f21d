import { DatabaseSync } from 'node:sqlite';
import { Keyv } from 'keyv';
import { z } from 'zod';
import {
  type Change,
  emptyState,
  isLive,
  type Row,
  SCHEMAS,
  type State,
  TABLES,
  type Table,
} from '../../core/state.ts';
import { migrate } from './migrate.ts';
import { SqliteAdapter, toUserError } from './sqlite.ts';

export interface Store {
  /** The live records. */
  load(): Promise<State>;
  /** A record that is no longer live. */
  recall<T extends Table>(table: T, id: string): Promise<Row<T> | undefined>;
  /** All of it or none, and on disk when it resolves. */
  commit(changes: Change[]): Promise<void>;
  close(): Promise<void>;
}

/** Each record is under `live:` or `past:`, so that starting up reads none of the history. */
export async function openStore(path: string): Promise<Store> {
  const withUserErrors = <T>(work: () => T | Promise<T>): Promise<T> =>
    Promise.try(work).catch((error: unknown) => {
      throw toUserError(error, path);
    });
  const adapter = await withUserErrors(() => openAdapter(path));
  // Never give it an `error` listener. With one, Keyv resolves a failed write and reads a failed `get` as missing.
  const keyv = new Keyv({ store: adapter, serialization: false, checkExpired: false });

  return {
    load: () => withUserErrors(() => loadLive(adapter)),
    recall: (table, id) =>
      withUserErrors(async () => {
        const value = await keyv.get(`past:${table}:${id}`);
        return value === undefined ? undefined : parseRow(table, id, value);
      }),
    commit: (changes) => withUserErrors(async () => void (await keyv.setMany(changes.flatMap(entriesOf)))),
    close: () => withUserErrors(() => keyv.disconnect()),
  };
}

function openAdapter(path: string): SqliteAdapter {
  using onFailure = new DisposableStack();
  const database = onFailure.use(new DatabaseSync(path));
  // The lock is held until the file is closed. The system frees it if the process is killed.
  database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; BEGIN EXCLUSIVE; COMMIT');
  migrate(database, path, () => loadLive(new SqliteAdapter(database)));
  onFailure.move();
  return new SqliteAdapter(database);
}

function loadLive(adapter: SqliteAdapter): State {
  const state = emptyState();
  for (const table of TABLES) {
    const rows: Record<string, unknown> = state[table];
    for (const [id, value] of adapter.withPrefix(`live:${table}:`)) rows[id] = parseRow(table, id, value);
  }
  return state;
}

function entriesOf({ table, id, row }: Change): { key: string; value: unknown }[] {
  const prefix = row && (isLive(table, row) ? 'live' : 'past');
  return ['live', 'past'].map((name) => ({ key: `${name}:${table}:${id}`, value: name === prefix ? row : null }));
}

function parseRow<T extends Table>(table: T, id: string, value: unknown): Row<T> {
  const { data, error } = SCHEMAS[table].safeParse(value);
  if (error) throw new Error(`${table} ${id}: ${z.prettifyError(error).replace(/\s+/g, ' ')}`);
  return data as Row<T>;
}
