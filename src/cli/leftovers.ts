import { readdir } from 'node:fs/promises';
import { removeShortLink } from '../claude/short-tmp.ts';
import { endStrays } from '../sandbox/guard.ts';
import type { Places } from '../sandbox/places.ts';
import type { Logger } from '../team/ports.ts';
import { isTaskId } from '../team/queries.ts';
import { removeFolder } from '../workspace/files.ts';

/** Clears up after a bot that was killed. Call it before any job starts. */
export async function clearLeftovers(places: Places, logger: Logger): Promise<void> {
  await endStrays(places);
  for (const id of await readdir(places.work).catch(() => [])) {
    const desk = places.desk(id);
    removeShortLink(desk.tmp);
    // A task's desk may hold the only copy of its work. Any other lasts for one job, which sets it out afresh.
    if (!isTaskId(id))
      await removeFolder(desk.root).catch((err) => logger.warn({ err }, 'left an unused desk in place'));
  }
}
