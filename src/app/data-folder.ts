import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isTaskId } from '../core/tasks/queries.ts';
import { endStrays } from '../system/guard.ts';
import type { Logger } from '../system/logger.ts';
import type { Paths } from '../system/paths.ts';
import { isWithin } from '../system/real-path.ts';
import { removeFolder } from '../workspace/files.ts';
import { Misconfigured } from './lifetime.ts';
import { explainError, wording } from './terminal.ts';

/** Marks a folder that all users share, such as `/tmp`. */
const STICKY = 0o1000;
/** A data folder of format 1 has a package cache for each team in here. Nothing else would remove them. */
const OLD_PACKAGE_CACHES = 'caches';

/** Only the owner may open the data folder, because it holds conversations, clones and the control socket. */
export function prepareDataFolder({ data, home }: Paths): void {
  try {
    mkdirSync(data, { recursive: true, mode: 0o700 });
    if (statSync(data).mode & STICKY || isWithin(data, home)) throw new Error(wording.settings.folderInUse);
    chmodSync(data, 0o700);
  } catch (error) {
    throw new Misconfigured(wording.settings.dataUnusable(data, explainError(error)), { cause: error });
  }
}

/** Clears up after a bot that was killed or upgraded. Call it before any job starts. */
export async function clearLeftovers(paths: Paths, logger: Logger): Promise<void> {
  await endStrays(paths);
  const ids = await readdir(paths.work).catch(() => []);
  // A task's folder may hold the only copy of its work. Every other job makes its folder again when it starts.
  const unused = ids.filter((id) => !isTaskId(id)).map((id) => paths.job(id).root);
  for (const folder of [...unused, join(paths.data, OLD_PACKAGE_CACHES)]) {
    await removeFolder(folder).catch((err) => logger.warn({ err }, 'left an unused folder in place'));
  }
}
