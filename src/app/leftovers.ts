import { readdir } from 'node:fs/promises';
import { removeShortLink } from '../agents/claude/short-tmp.ts';
import { isTaskId } from '../core/tasks/queries.ts';
import { endStrays } from '../system/guard.ts';
import type { Logger } from '../system/logger.ts';
import type { Paths } from '../system/paths.ts';
import { removeFolder } from '../workspace/files.ts';

/** Clears up after a bot that was killed. Call it before any job starts. */
export async function clearLeftovers(paths: Paths, logger: Logger): Promise<void> {
  await endStrays(paths);
  for (const id of await readdir(paths.work).catch(() => [])) {
    const folders = paths.job(id);
    removeShortLink(folders.tmp);
    // A task's desk may hold the only copy of its work. Any other lasts for one job, which sets it out afresh.
    if (!isTaskId(id))
      await removeFolder(folders.root).catch((err) => logger.warn({ err }, 'left an unused folders in place'));
  }
}
