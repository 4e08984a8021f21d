import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Clone, isolatedGit, remember } from './clone.ts';
import { entryAt, isDirect, isRealFolder } from './files.ts';
import { commitAt, type Git } from './git.ts';
import { writeGitFolder } from './git-folder.ts';

/**
 * Fills each submodule with its files, from the user's own checkout of it; one that the user has not fetched stays
 * empty. They get no `.git`, so nothing is downloaded and no address in `.gitmodules` is ever followed.
 */
export async function fillSubmodules(clone: Clone, parent = '', parentGit = clone.git): Promise<void> {
  const { folders, repository, settings } = clone;
  if (!entryAt(join(folders.workspace, parent, '.gitmodules'))) return;
  for (const [name, commit] of await submodulesIn(parentGit, 'HEAD')) {
    const path = join(parent, name);
    const lender = join(repository.path, path);
    const isReachable = isDirect(folders.workspace, path) && isDirect(repository.path, path);
    if (clone.record.submodules[path] === commit || !isReachable || !existsSync(join(lender, '.git'))) continue;
    mkdirSync(join(folders.workspace, path), { recursive: true });
    writeGitFolder(gitFolderOf(clone, path), { lender, settings, branch: 'submodule', commit, copied: [] });
    const git = gitOf(clone, path);
    if (!(await commitAt(git, commit))) continue;
    await git(['read-tree', '--reset', '-u', commit]);
    await fillSubmodules(clone, path, git);
    remember(clone, { submodules: { ...clone.record.submodules, [path]: commit } });
  }
}

/** Files in submodules that were edited, or added and not ignored. */
export async function editedSubmoduleFiles(clone: Clone): Promise<string[]> {
  const present = Object.keys(clone.record.submodules).filter((path) => isRealFolder(clone.folders.workspace, path));
  return (await Promise.all(present.map((path) => editedIn(clone, path)))).flat();
}

async function editedIn(clone: Clone, path: string): Promise<string[]> {
  const inside = async (which: string): Promise<string[]> =>
    (await gitOf(clone, path).list(['ls-files', '-z', which])).map((file) => join(path, file));
  // Seen from the workspace's root, so that the project's own ignore rules apply too.
  const fromRoot = isolatedGit(clone, gitFolderOf(clone, path), clone.folders.workspace);
  const [modified, added, unignored] = await Promise.all([
    inside('--modified'),
    inside('--others'),
    fromRoot.list(['ls-files', '-z', '--others', '--exclude-standard', '--', path]).then((files) => new Set(files)),
  ]);
  return [...modified, ...added.filter((file) => unignored.has(file))];
}

/** Each submodule's path, with the commit that it is pinned to. */
export async function submodulesIn(git: Git, commit: string): Promise<Map<string, string>> {
  const entries = (await git(['ls-tree', '-z', '-r', '-d', commit])).matchAll(/(?:^|\0)160000 commit (\w+)\t([^\0]+)/g);
  return new Map([...entries].map(([, pinned = '', path = '']) => [path, pinned]));
}

function gitOf(clone: Clone, path: string): Git {
  return isolatedGit(clone, gitFolderOf(clone, path), join(clone.folders.workspace, path));
}

function gitFolderOf({ folders }: Clone, path: string): string {
  return join(folders.root, 'submodules', Buffer.from(path).toString('base64url'));
}
