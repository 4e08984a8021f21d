import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../system/real-path.ts';
import type { Clone } from './clone.ts';
import { entryAt, isDirect, isRealFolder } from './files.ts';
import { submodulesIn } from './submodules.ts';

const GITLINK = '160000';

/**
 * Makes the index match the workspace's files, apart from the copied ones.
 *
 * `git add -A` would do, but it starts git inside nested repositories, under settings that the member wrote.
 */
export async function stageWork(clone: Clone): Promise<void> {
  const { git, folders, record } = clone;
  if (!entryAt(join(folders.workspace, '.git', 'index'))) await git(['read-tree', record.commit]);
  if (record.copied.length > 0) await git(['reset', '--quiet', record.commit, '--', ...record.copied]);

  const tracked = (await git.list(['ls-files', '-z', '--stage', '-v'])).map((line) => ({
    // These flags hide a file's changes from git, so that one thing would be checked and another committed.
    flagged: !/^[HM]/.test(line),
    mode: line.split(' ', 2)[1],
    path: line.slice(line.indexOf('\t') + 1),
  }));
  const flagged = tracked.filter((entry) => entry.flagged).map(({ path }) => path);
  for (const flag of ['--no-assume-unchanged', '--no-skip-worktree']) await updateIndex(clone, [flag], flagged);

  const files = tracked.filter(({ mode }) => mode !== GITLINK).map(({ path }) => path);
  const gitlinks = tracked.filter(({ mode }) => mode === GITLINK).map(({ path }) => path);
  const nested = await dissolveGitlinks(clone, gitlinks);
  const gone = new Set([...nested, ...withoutAPlace(folders.workspace, files)]);
  await updateIndex(clone, ['--force-remove'], [...gone]);

  const changed = [...files.filter((path) => !gone.has(path)), ...(await untrackedFiles(clone))];
  const wanted = changed.filter((path) => !record.copied.some((copied) => isWithin(copied, path)));
  await updateIndex(clone, ['--add', '--remove', '--replace'], wanted);
}

/** Leaves no repository behind any gitlink, where a merge would start git too. Returns those that are not submodules. */
async function dissolveGitlinks({ git, folders, record }: Clone, gitlinks: string[]): Promise<string[]> {
  if (gitlinks.length === 0) return [];
  for (const path of gitlinks.filter((path) => isRealFolder(folders.workspace, path))) {
    rmSync(join(folders.workspace, path, '.git'), { recursive: true, force: true });
  }
  const known = await submodulesIn(git, record.commit);
  const declared = await git.ask(['config', '-z', '--blob', ':.gitmodules', '--get-regexp', '\\.path$']);
  return gitlinks.filter((path) => !known.has(path) && !declared?.includes(`\n${path}\0`));
}

/** Files that have become folders, or whose folder has become a symlink. */
function withoutAPlace(workspace: string, files: string[]): string[] {
  const linked = new Set([...new Set(files.map(dirname))].filter((folder) => !isDirect(workspace, folder)));
  return files.filter((path) => linked.has(dirname(path)) || entryAt(join(workspace, path))?.isDirectory());
}

/** A repository that a member made inside the clone is dissolved, since its files would otherwise not be saved. */
async function untrackedFiles(clone: Clone): Promise<string[]> {
  const { git, folders } = clone;
  const paths = await git.list(['ls-files', '-z', '--others', '--exclude-standard']);
  const repositories = paths.filter((path) => path.endsWith('/'));
  for (const path of repositories) rmSync(join(folders.workspace, path, '.git'), { recursive: true });
  return repositories.length > 0 ? untrackedFiles(clone) : paths;
}

async function updateIndex({ git }: Clone, options: string[], paths: string[]): Promise<void> {
  if (paths.length > 0) await git(['update-index', ...options, '-z', '--stdin'], `${paths.join('\0')}\0`);
}
