import { renameSync, rmSync } from 'node:fs';
import type { DatabaseSync } from 'node:sqlite';
import { refuse } from '../../core/errors.ts';
import { attempt } from '../../system/errors.ts';
import { REVIVE_WAITING_OUTCOMES, toFormat2 } from './migrations/format-2.ts';
import { toFormat3 } from './migrations/format-3.ts';
import { inTransaction } from './sqlite.ts';

/** Turns one record of the previous format into one of the next. */
type Migration = (table: string, record: unknown) => unknown;

/**
 * In order, from format 1. A change that makes an older record invalid needs a new step here, and a new fixture in the
 * tests. A released step is never edited, and imports nothing from the core, which will have changed again.
 */
const MIGRATIONS: Migration[] = [toFormat2, toFormat3];

export const FORMAT = MIGRATIONS.length + 1;

/**
 * Sets up an empty file, or brings an older one up to date. `verify` reads the result and throws if it is unusable.
 * All steps are one transaction, so a failure or a kill leaves the file in its old format.
 */
export function migrate(database: DatabaseSync, path: string, verify: () => void): void {
  const format = formatOf(database, path);
  if (format === FORMAT) return;
  if (format > 0) keepCopy(database, `${path}.format-${format}`);
  inTransaction(database, () => {
    if (format === 0) database.exec('CREATE TABLE keyv (key TEXT PRIMARY KEY, value TEXT NOT NULL)');
    else rewriteRecords(database, MIGRATIONS.slice(format - 1));
    if (format === 1) database.exec(REVIVE_WAITING_OUTCOMES);
    database.exec(`PRAGMA user_version = ${FORMAT}`);
    verify();
  });
}

/** 0 for an empty file. Throws if the file is another program's, or a later release's. */
function formatOf(database: DatabaseSync, path: string): number {
  const format = Number(database.prepare('PRAGMA user_version').get()?.user_version);
  const tables = database.prepare('SELECT name FROM sqlite_schema').all();
  const isOurs = format === 0 ? tables.length === 0 : format > 0 && tables.some(({ name }) => name === 'keyv');
  if (!isOurs) refuse({ code: 'store-foreign', path });
  if (format > FORMAT) refuse({ code: 'store-newer', path, format, readable: FORMAT });
  return format;
}

/** Written under another name first, so that a copy that exists is whole. */
function keepCopy(database: DatabaseSync, path: string): void {
  const draft = `${path}.new`;
  for (const file of [draft, `${draft}-journal`]) rmSync(file, { force: true });
  database.prepare('VACUUM INTO ?').run(draft);
  renameSync(draft, path);
}

/** SQLite calls back for one record at a time, so memory does not grow with history. */
function rewriteRecords(database: DatabaseSync, steps: Migration[]): void {
  database.function('migrated', (key, value) => {
    const [, table = ''] = String(key).split(':');
    // A damaged record stays as it is, and is reported when it is read. One in the history must not block an upgrade.
    const record = attempt(() => steps.reduce((old, step) => step(table, old), JSON.parse(String(value))));
    return record === undefined ? value : JSON.stringify(record);
  });
  database.exec('UPDATE keyv SET value = migrated(key, value)');
}
