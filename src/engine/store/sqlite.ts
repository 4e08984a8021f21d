import type { DatabaseSync, StatementSync } from 'node:sqlite';
import { UserError } from '../../core/errors.ts';

/** What Keyv hands its adapter when it does not serialise. A null value deletes the key. */
type Entry = { value: unknown };

/** Keyv's own SQLite adapter can store half of a batch, and a crash must leave all of a batch or none. */
export class SqliteAdapter {
  /** Without this, Keyv wraps the adapter in a bridge that tracks expiry. Nothing here expires. */
  readonly capabilities = { expires: true };
  readonly #database: DatabaseSync;
  readonly #select: StatementSync;
  readonly #range: StatementSync;
  readonly #upsert: StatementSync;
  readonly #remove: StatementSync;
  #hasWritten = false;

  constructor(database: DatabaseSync) {
    this.#database = database;
    this.#select = database.prepare('SELECT value FROM keyv WHERE key = ?');
    this.#range = database.prepare('SELECT key, value FROM keyv WHERE key >= ? AND key < ?');
    this.#upsert = database.prepare('INSERT INTO keyv VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value');
    this.#remove = database.prepare('DELETE FROM keyv WHERE key = ?');
  }

  async get(key: string): Promise<Entry | undefined> {
    const row = this.#select.get(key) as { value: string } | undefined;
    return row && { value: JSON.parse(row.value) };
  }

  /** Reads by index, so its cost does not depend on how many other keys there are. */
  withPrefix(prefix: string): [key: string, value: unknown][] {
    const rows = this.#range.all(prefix, `${prefix}\u{10ffff}`) as { key: string; value: string }[];
    return rows.map(({ key, value }) => [key.slice(prefix.length), JSON.parse(value)]);
  }

  async setMany(entries: { key: string; value: Entry }[]): Promise<void> {
    // This rewrites the file's header, so it waits for the first write: a damaged file is left untouched.
    if (!this.#hasWritten) this.#database.exec('PRAGMA journal_mode = WAL');
    this.#hasWritten = true;
    inTransaction(this.#database, () => {
      for (const { key, value: entry } of entries) {
        if (entry.value === null) this.#remove.run(key);
        else this.#upsert.run(key, JSON.stringify(entry.value));
      }
    });
  }

  async disconnect(): Promise<void> {
    // Leaves everything in the one file, so that copying it is a whole backup.
    if (this.#hasWritten) this.#database.exec('PRAGMA journal_mode = DELETE');
    this.#database.close();
  }
}

export function inTransaction(database: DatabaseSync, write: () => void): void {
  database.exec('BEGIN');
  try {
    write();
    database.exec('COMMIT');
  } catch (error) {
    // After some errors, a full disk among them, SQLite has rolled back already.
    if (database.isTransaction) database.exec('ROLLBACK');
    throw error;
  }
}

const SQLITE_BUSY = 5;

const SQLITE_UNWRITABLE = { READONLY: 8, IOERR: 10, FULL: 13, CANTOPEN: 14 };

export function toUserError(error: unknown, path: string): UserError {
  if (error instanceof UserError) return error;
  const { errcode = 0, message } = error as Error & { errcode?: number };
  // The low byte is SQLite's primary result code.
  const code = errcode & 0xff;
  if (code === SQLITE_BUSY) return new UserError({ code: 'store-in-use', path }, error);
  const isUnwritable = Object.values(SQLITE_UNWRITABLE).includes(code);
  return new UserError({ code: isUnwritable ? 'store-unwritable' : 'store-damaged', path, detail: message }, error);
}
