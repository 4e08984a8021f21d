import type Database from 'libsql';

/**
 * The version of what is stored. A change to a record that an older file would not pass needs a new version, a
 * migration here, and a fixture of its own beside the first.
 */
export const FORMAT = 1;

/** A problem with the file as a whole, in words for its owner. */
export class StoreError extends Error {}

/** Sets up an empty file. Any other must be in a format that this release reads, and is not touched if it is not. */
export function ensureFormat(database: Database.Database, path: string): void {
  const count = (sql: string): number => Number((database.prepare(sql).raw().get() as unknown[])[0]);
  const format = count('PRAGMA user_version');
  const isNew = format === 0 && count('SELECT count(*) FROM sqlite_schema') === 0;
  const isOurs = format > 0 && count("SELECT count(*) FROM sqlite_schema WHERE name = 'keyv'") > 0;
  if (!isNew && !isOurs) {
    throw new StoreError(
      `${path} is not a teamlead database. It was left as it is. Move it away, or choose another TEAMLEAD_DATA.`,
    );
  }
  if (format > FORMAT) {
    throw new StoreError(
      `${path} was written by a newer teamlead (format ${format}; this one reads ${FORMAT}). It was left as it is. Upgrade teamlead.`,
    );
  }

  if (isNew) {
    database.exec(
      `BEGIN; CREATE TABLE keyv (key TEXT PRIMARY KEY, value TEXT NOT NULL); PRAGMA user_version = ${FORMAT}; COMMIT`,
    );
  }
}

export function explain(error: unknown, path: string): StoreError {
  if (error instanceof StoreError) return error;
  const { code = '', message } = error as Error & { code?: string };
  const advice = code.startsWith('SQLITE_BUSY')
    ? `Another teamlead is running on ${path}. Stop it first, or give this one its own TEAMLEAD_DATA.`
    : /^SQLITE_(FULL|IOERR|CANTOPEN|READONLY)/.test(code) || message.startsWith('ConnectionFailed')
      ? `Cannot write ${path} (${message}). Check that the disk has room and that the folder is writable.`
      : `${path} is damaged (${message}). It was left as it is. Restore it from a backup, or move it away to start afresh.`;
  return new StoreError(advice, { cause: error });
}
