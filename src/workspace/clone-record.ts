import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Desk } from '../sandbox/places.ts';

/** What the bot knows of a clone. It lies beside the workspace, out of the member's reach, once the clone is whole. */
const cloneRecord = z.object({
  branch: z.string(),
  /** The last commit that the bot made or vetted. */
  commit: z.string(),
  /** Set while the bot merges or checks: whatever differs from `commit` is then its own doing, and can be thrown away. */
  borrowed: z.boolean().default(false),
  copied: z.array(z.string()).default([]),
  /** The commit that each submodule's files were taken from. */
  submodules: z.record(z.string(), z.string()).default({}),
  /** Conflicted files that the member has not been told of yet. */
  conflicts: z.array(z.string()).default([]),
  /** The `setup` that has run here. */
  setup: z.string().optional(),
  /** The last check of the base, so that each new failure need not repeat it. */
  baseCheck: z.object({ subject: z.string(), fails: z.boolean() }).optional(),
});
export type CloneRecord = z.infer<typeof cloneRecord>;

export function readRecord(desk: Desk): CloneRecord | undefined {
  return existsSync(fileOf(desk)) ? cloneRecord.parse(JSON.parse(readFileSync(fileOf(desk), 'utf8'))) : undefined;
}

export function newRecord(branch: string, commit: string): CloneRecord {
  return cloneRecord.parse({ branch, commit });
}

export function writeRecord(desk: Desk, record: CloneRecord): void {
  writeFileSync(`${fileOf(desk)}.new`, JSON.stringify(record));
  renameSync(`${fileOf(desk)}.new`, fileOf(desk));
}

export function removeRecord(desk: Desk): void {
  rmSync(fileOf(desk), { force: true });
}

function fileOf(desk: Desk): string {
  return join(desk.root, 'clone.json');
}
