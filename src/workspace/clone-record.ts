import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { leftover } from '../core/tasks/result.ts';
import type { JobFolders } from '../system/paths.ts';

/** What the bot knows of a clone. It lies beside the workspace, out of the member's reach, once the clone is whole. */
const cloneRecord = z.object({
  branch: z.string(),
  /** The attempt of the task that it was made for. */
  attempt: z.number().default(0),
  /** The last commit that the bot made or vetted. */
  commit: z.string(),
  /** The commit that the bot made of the member's files for the last check. */
  amendable: z.string().optional(),
  /** Set while the bot merges or checks: whatever differs from `commit` is then its own doing, and can be thrown away. */
  borrowed: z.boolean().default(false),
  copied: z.array(z.string()).default([]),
  /** The commit that each submodule's files were taken from. */
  submodules: z.record(z.string(), z.string()).default({}),
  /** Conflicted files that the member has not been told of yet. */
  conflicts: z.array(z.string()).default([]),
  /** The `setup` that has run here. */
  setup: z.string().optional(),
  /** The fingerprints of files that are not the member's work, such as those that `setup` left. */
  provided: z.record(z.string(), z.string()).default({}),
  /** The files that the last commit left out, with the reason for each. */
  withheld: z.record(z.string(), leftover.shape.kind).default({}),
  /** Set while uncommitted files are out of a merge's way: the commit that they belong with. */
  setAsideAt: z.string().optional(),
  /** Why some of the commits could not be signed. */
  unsigned: z.string().optional(),
});
export type CloneRecord = z.infer<typeof cloneRecord>;

export function readRecord(folders: JobFolders): CloneRecord | undefined {
  return existsSync(fileOf(folders)) ? cloneRecord.parse(JSON.parse(readFileSync(fileOf(folders), 'utf8'))) : undefined;
}

export function newRecord(branch: string, commit: string, attempt?: number): CloneRecord {
  return cloneRecord.parse({ branch, commit, attempt });
}

export function writeRecord(folders: JobFolders, record: CloneRecord): void {
  writeFileSync(`${fileOf(folders)}.new`, JSON.stringify(record));
  renameSync(`${fileOf(folders)}.new`, fileOf(folders));
}

export function removeRecord(folders: JobFolders): void {
  rmSync(fileOf(folders), { force: true });
}

function fileOf(folders: JobFolders): string {
  return join(folders.root, 'clone.json');
}
