import type Database from 'libsql';
import { Complaint } from '../language/complaint.ts';

/**
 * The version of what is stored. A change to a record that an older file would not pass needs a new version, a
 * migration here, and a fixture of its own beside the first.
 */
export const FORMAT = 1;

/** Sets up an empty file. Any other must be in a format that this release reads, and is not touched if it is not. */
export function ensureFormat(database: Database.Database, path: string): void {
  const count = (sql: string): number => Number((database.prepare(sql).raw().get() as unknown[])[0]);
  const format = count('PRAGMA user_version');
  const isNew = format === 0 && count('SELECT count(*) FROM sqlite_schema') === 0;
  const isOurs = format > 0 && count("SELECT count(*) FROM sqlite_schema WHERE name = 'keyv'") > 0;
  if (!isNew && !isOurs) throw new Complaint((t) => t.faults.storeForeign(path));
  if (format > FORMAT) throw new Complaint((t) => t.faults.storeNewer(path, format, FORMAT));

  if (isNew) {
    database.exec(
      `BEGIN; CREATE TABLE keyv (key TEXT PRIMARY KEY, value TEXT NOT NULL); PRAGMA user_version = ${FORMAT}; COMMIT`,
    );
  }
}

export function explain(error: unknown, path: string): Complaint {
  if (error instanceof Complaint) return error;
  const { code = '', message } = error as Error & { code?: string };
  if (code.startsWith('SQLITE_BUSY')) return new Complaint((t) => t.faults.storeInUse(path), error);
  const isUnwritable = /^SQLITE_(FULL|IOERR|CANTOPEN|READONLY)/.test(code) || message.startsWith('ConnectionFailed');
  return new Complaint((t) => t.faults[isUnwritable ? 'storeUnwritable' : 'storeDamaged'](path, message), error);
}
