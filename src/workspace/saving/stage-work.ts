import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { linesOf } from '../../system/git-layout.ts';
import type { Clone } from '../clone.ts';
import { entryAt, filesIn, freeName, isAmong, isDirect, isRealFolder, moveFile } from '../files.ts';
import { nulSeparated } from '../git.ts';
import { submodulesIn } from '../submodules.ts';
import { filtersOf } from './filters.ts';
import { LARGEST_FILE } from './vet.ts';

const GITLINK = '160000';

/**
 * Makes the index match the workspace's files, apart from the copied ones. Ignored files are taken only if `insisted`
 * on. Gives the new files that were left out for their size, which would take minutes even to hash.
 *
 * `git add -A` would do, but it starts git inside nested repositories, under settings that the member wrote.
 */
export async function stageWork(clone: Clone, insisted: string[] = []): Promise<string[]> {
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

  const untracked = await untrackedFiles(clone);
  const large = await tooLargeAmong(
    clone,
    untracked.filter((path) => !isAmong(insisted, path)),
  );
  const forced = insisted.filter((path) => isDirect(folders.workspace, dirname(path)) && !isAmong(gitlinks, path));
  const changed = [
    ...files.filter((path) => !gone.has(path)),
    ...untracked.filter((path) => !large.includes(path)),
    ...forced.flatMap((path) => filesIn(folders.workspace, path, (inner) => basename(inner).toLowerCase() === '.git')),
  ];
  const wanted = changed.filter((path) => !isAmong(record.copied, path));
  await updateIndex(clone, ['--add', '--remove', '--replace'], wanted);
  return large;
}

export async function tooLargeAmong(
  { git, folders, settings }: Clone,
  paths: string[],
  folder = folders.workspace,
): Promise<string[]> {
  const large = paths.filter((path) => (entryAt(join(folder, path))?.size ?? 0) > LARGEST_FILE);
  const filters = settings.usesLfs ? await filtersOf(git, large) : undefined;
  return large.filter((path) => filters?.get(path) !== 'lfs');
}

/** Takes a nested repository's `.git` away. If the member has committed there, it is only renamed. */
function dissolve(workspace: string, gitFolder: string): void {
  if (hasOwnCommits(workspace, gitFolder)) moveFile(workspace, workspace, gitFolder, freeName(workspace, gitFolder));
  else rmSync(join(workspace, gitFolder), { recursive: true, force: true });
}

function hasOwnCommits(workspace: string, gitFolder: string): boolean {
  return filesIn(workspace, gitFolder, (path) => basename(path) === 'objects')
    .filter((path) => /\/logs\/(HEAD|refs\/stash)$/.test(path) && entryAt(join(workspace, path))?.isFile())
    .some((path) => path.endsWith('stash') || linesOf(join(workspace, path)).some((line) => line.includes('\tcommit')));
}

/** Leaves no repository behind any gitlink, where a merge would start git too. Returns those that are not submodules. */
async function dissolveGitlinks({ git, folders, record }: Clone, gitlinks: string[]): Promise<string[]> {
  if (gitlinks.length === 0) return [];
  for (const path of gitlinks.filter((path) => isRealFolder(folders.workspace, path))) {
    dissolve(folders.workspace, join(path, '.git'));
  }
  if (hasOwnCommits(folders.workspace, '.git/modules')) {
    moveFile(folders.workspace, folders.workspace, '.git/modules', freeName(folders.workspace, 'submodules.git'));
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

/**
 * A repository that a member made inside the clone is dissolved, since its files would otherwise not be saved. A
 * worktree, whose `.git` is a file, is a second copy of the project and stays out.
 */
async function untrackedFiles(clone: Clone): Promise<string[]> {
  const { workspace } = clone.folders;
  const paths = await clone.git.list(['ls-files', '-z', '--others', '--exclude-standard']);
  const gitFolders = paths.filter((path) => path.endsWith('/')).map((path) => join(path, '.git'));
  const nested = gitFolders.filter((path) => !entryAt(join(workspace, path))?.isFile());
  for (const path of nested) dissolve(workspace, path);
  return nested.length > 0 ? untrackedFiles(clone) : paths.filter((path) => !path.endsWith('/'));
}

async function updateIndex({ git }: Clone, options: string[], paths: string[]): Promise<void> {
  if (paths.length > 0) await git(['update-index', ...options, '-z', '--stdin'], nulSeparated(paths));
}
