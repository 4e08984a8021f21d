import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Clone, isolatedGit, remember } from './clone.ts';
import { entryAt, isDirect, isRealFolder } from './files.ts';
import { commitAt, type Git } from './git.ts';
import { writeGitFolder } from './git-folder.ts';
import { madeFilesIn } from './saving/generated.ts';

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
    await clone.owner?.fetchSubmodule(path, commit);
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

/** The files in submodules that were edited or added. All of them, in a submodule that the bot could not fill. */
export async function changedInSubmodules(clone: Clone, parent = '', parentGit = clone.git): Promise<string[]> {
  const { folders, record } = clone;
  const changed: string[] = [];
  for (const name of (await submodulesIn(parentGit, 'HEAD')).keys()) {
    const path = join(parent, name);
    if (!isRealFolder(folders.workspace, path)) continue;
    if (!Object.hasOwn(record.submodules, path)) {
      changed.push(...madeFilesIn(folders.workspace, path));
      continue;
    }
    const git = gitOf(clone, path);
    const inside = await git.list(['ls-files', '-z', '--modified', '--others', '--directory']);
    changed.push(
      ...inside.flatMap((file) => madeFilesIn(folders.workspace, join(path, file.replace(/\/$/, '')))),
      ...(await changedInSubmodules(clone, path, git)),
    );
  }
  return changed;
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
