import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { DELAYS } from '../../../core/limits.ts';
import { isWithin, realPath } from '../../../system/real-path.ts';
import { readRecord } from '../../clone-record.ts';
import { entryAt, removeFolder } from '../../files.ts';
import { repositoryAt, type WorkspaceContext } from '../../repository.ts';
import { inTurn } from '../turns.ts';
import { mirrorFolders } from './mirror.ts';

/** Removes the mirrors that nothing has used for long. A clone may hold the only copy of some work, so its mirror stays. */
export async function sweep(context: WorkspaceContext, now: number): Promise<void> {
  const { paths } = context;
  const { tasks, stores } = mirrorFolders(context);
  const isOld = (path: string): boolean => now - (entryAt(path)?.mtimeMs ?? now) > DELAYS.expiry;
  const removeIf = (path: string, isUnused: () => boolean): Promise<unknown> =>
    inTurn(path, async () => isOld(path) && isUnused() && removeFolder(path));

  for (const name of await namesIn(tasks)) {
    const hasClone = (): boolean => readRecord(paths.job(decodeURIComponent(name))) !== undefined;
    // Before it waits for its turn too, which a run could keep for hours.
    if (!hasClone()) await removeIf(join(tasks, name), () => !hasClone());
  }
  const borrowed = (await pathsIn(tasks)).map((root) => realPath('project/.git/objects', root));
  for (const store of await pathsIn(stores)) {
    await removeIf(store, () => !borrowed.some((objects) => isWithin(store, objects)));
    for (const archive of await pathsIn(join(store, 'copies'))) await removeIf(archive, () => true);
    // Each fetch adds a pack. This joins them and drops no object, since git cannot see which ones the clones need.
    if (existsSync(store)) await repositoryAt(context, store).git(['repack', '-q', '-d', '-n', '--geometric=2']);
  }
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

async function pathsIn(folder: string): Promise<string[]> {
  return (await namesIn(folder)).map((name) => join(folder, name));
}
