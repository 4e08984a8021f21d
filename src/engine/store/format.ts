import type { DatabaseSync } from 'node:sqlite';
import { UserError } from '../../core/errors.ts';

/**
 * The version of what is stored. A change to a record that an older file would not pass needs a new version, a
 * migration here, and a fixture of its own beside the first.
 */
export const FORMAT = 1;

const SQLITE_BUSY = 5;
const SQLITE_UNWRITABLE = { READONLY: 8, IOERR: 10, FULL: 13, CANTOPEN: 14 };

/** Sets up an empty file. Any other must be in a format that this release reads, and is not touched if it is not. */
export function ensureFormat(database: DatabaseSync, path: string): void {
  const count = (sql: string): number => Number(Object.values(database.prepare(sql).get() ?? {})[0]);
  const format = count('PRAGMA user_version');
  const isNew = format === 0 && count('SELECT count(*) FROM sqlite_schema') === 0;
  const isOurs = format > 0 && count("SELECT count(*) FROM sqlite_schema WHERE name = 'keyv'") > 0;
  if (!isNew && !isOurs) throw new UserError({ code: 'store-foreign', path });
  if (format > FORMAT) throw new UserError({ code: 'store-newer', path, format, readable: FORMAT });

  if (isNew) {
    database.exec(
      `BEGIN; CREATE TABLE keyv (key TEXT PRIMARY KEY, value TEXT NOT NULL); PRAGMA user_version = ${FORMAT}; COMMIT`,
    );
  }
}

export function explain(error: unknown, path: string): UserError {
  if (error instanceof UserError) return error;
  const { errcode = 0, message } = error as Error & { errcode?: number };
  // The low byte is SQLite's primary result code.
  const code = errcode & 0xff;
  if (code === SQLITE_BUSY) return new UserError({ code: 'store-in-use', path }, error);
  const isUnwritable = Object.values(SQLITE_UNWRITABLE).includes(code);
  return new UserError({ code: isUnwritable ? 'store-unwritable' : 'store-damaged', path, detail: message }, error);
}
