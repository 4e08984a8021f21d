import { EventEmitter } from 'node:events';
import type { KeyvStoreAdapter, StoredData } from 'keyv';
import Database from 'libsql';

/** What Keyv hands its adapter when it is told not to serialise. A null value deletes the key. */
type Entry = { value: unknown };

/** Keyv's own SQLite adapter can leave half a batch behind, and the promise to lose nothing rests on whole batches. */
export class SqliteAdapter extends EventEmitter implements KeyvStoreAdapter {
  readonly opts = {};
  readonly #database: Database.Database;
  readonly #select: Database.Statement;
  readonly #range: Database.Statement;
  readonly #upsert: Database.Statement;
  readonly #remove: Database.Statement;
  #hasWritten = false;

  constructor(database: Database.Database) {
    super();
    this.#database = database;
    this.#select = database.prepare('SELECT value FROM keyv WHERE key = ?');
    this.#range = database.prepare('SELECT key, value FROM keyv WHERE key >= ? AND key < ?');
    this.#upsert = database.prepare('INSERT INTO keyv VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value');
    this.#remove = database.prepare('DELETE FROM keyv WHERE key = ?');
  }

  async get<Value>(key: string): Promise<StoredData<Value> | undefined> {
    const row = this.#select.get(key) as { value: string } | undefined;
    return row && { value: JSON.parse(row.value) };
  }

  /** Reads by index, so its cost does not depend on how many other keys there are. */
  withPrefix(prefix: string): [key: string, value: unknown][] {
    const rows = this.#range.all(prefix, `${prefix}\u{10ffff}`) as { key: string; value: string }[];
    return rows.map(({ key, value }) => [key.slice(prefix.length), JSON.parse(value)]);
  }

  async setMany(entries: { key: string; value: Entry }[]): Promise<void> {
    // Not on opening, since it rewrites the header of a file whose records may yet turn out to be damaged.
    if (!this.#hasWritten) this.#database.exec('PRAGMA journal_mode = WAL');
    this.#hasWritten = true;
    this.#database.exec('BEGIN');
    try {
      for (const { key, value: entry } of entries) {
        if (entry.value === null) this.#remove.run(key);
        else this.#upsert.run(key, JSON.stringify(entry.value));
      }
      this.#database.exec('COMMIT');
    } catch (error) {
      // After some errors, a full disk among them, SQLite has rolled back already.
      if (this.#database.inTransaction) this.#database.exec('ROLLBACK');
      throw error;
    }
  }

  async set(key: string, value: Entry): Promise<void> {
    await this.setMany([{ key, value }]);
  }

  async delete(key: string): Promise<boolean> {
    return this.#remove.run(key).changes > 0;
  }

  async clear(): Promise<void> {
    this.#database.exec('DELETE FROM keyv');
  }

  async disconnect(): Promise<void> {
    // Leaves everything in the one file, so that copying it is a whole backup.
    if (this.#hasWritten) this.#database.exec('PRAGMA journal_mode = DELETE');
    // libsql keeps a closed connection until its statements are collected, so the lock is given up by hand.
    this.#database.exec('PRAGMA locking_mode = NORMAL; PRAGMA user_version');
    this.#database.close();
  }
}

/** Holds the file's lock until it is closed; the system frees that lock if the process is killed. */
export function openDatabase(path: string): Database.Database {
  const database = new Database(path, { timeout: 0 });
  database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; BEGIN EXCLUSIVE; COMMIT');
  return database;
}
