import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startOf } from '../changes.ts';
import type { Git } from '../git.ts';
import type { Place } from '../repository.ts';

/** Git's numbers for the versions of a path that it could not merge. */
const [ANCESTOR, EARLIER, BASE] = ['1', '2', '3'] as const;

/**
 * The `previous` result's files as they would be had it started from `start`. Compared with these, what the base
 * brought in meanwhile is no change. Where the two conflict the base wins, so the member's resolution shows.
 */
export async function earlierTree(place: Place, previous: string, start: string): Promise<string> {
  const oldStart = (await startOf(place, previous, start)) ?? previous;
  if (oldStart === start) return previous;
  if (oldStart === previous) return start;

  // With an index of its own, and not `merge-tree`, which would run the owner's merge drivers on a member's files.
  await using folder = await mkdtempDisposable(join(tmpdir(), 'teamlead-diff-'));
  const git = place.repository.git.with({ GIT_INDEX_FILE: join(folder.path, 'index') });
  await git(['-c', 'core.splitIndex=false', 'read-tree', '-i', '-m', '--aggressive', oldStart, previous, start]);
  const unmerged = (await git.list(['ls-files', '-z', '--unmerged'])).map((entry) => {
    const [mode = '', id = '', stage = ''] = entry.split(/\s/, 3);
    return { mode, id, stage, path: entry.slice(entry.indexOf('\t') + 1) };
  });
  let settled = '';
  for (const [path, versions] of Map.groupBy(unmerged, (version) => version.path)) {
    const [ancestor, earlier, base] = [ANCESTOR, EARLIER, BASE].map((wanted) =>
      versions.find(({ stage }) => stage === wanted),
    );
    // A binary file or a submodule cannot be merged.
    const merged =
      ancestor &&
      earlier &&
      base &&
      (await mergeFile(git, folder.path, [earlier.id, ancestor.id, base.id]).catch(() => undefined));
    settled += base ? `${base.mode} ${merged ?? base.id}\t${path}\0` : `0 ${versions[0]?.id}\t${path}\0`;
  }
  await git(['-c', 'core.splitIndex=false', 'update-index', '-z', '--index-info'], settled);
  return await git(['write-tree']);
}

async function mergeFile(git: Git, folder: string, ids: [string, string, string]): Promise<string> {
  const fileOf = (index: number): string => join(folder, String(index));
  await Promise.all(ids.map((id, index) => writeFile(fileOf(index), git.stream(['cat-file', 'blob', id]))));
  await git(['merge-file', '--theirs', fileOf(0), fileOf(1), fileOf(2)]);
  return git(['hash-object', '-w', '--stdin'], { file: fileOf(0) });
}
