import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from './errors.ts';
import { realPath } from './real-path.ts';

/** The folder that holds a checkout's HEAD and index, be it the main one, a linked worktree or bare. */
export function ownGitFolder(checkout: string): string {
  const dotGit = join(checkout, '.git');
  const pointer = linesOf(dotGit)[0]?.replace(/^gitdir: /, '');
  return realPath(pointer ?? (existsSync(dotGit) ? dotGit : checkout), checkout);
}

/** The folder that holds the objects and branches, which all of a repository's worktrees share. */
export function sharedGitFolder(repository: string): string {
  const own = ownGitFolder(repository);
  return realPath(linesOf(join(own, 'commondir'))[0] ?? '.', own);
}

/** A repository's object folder, then those that it borrows from in turn. */
export function objectFolders(repository: string): string[] {
  const folders = new Set([realPath('objects', sharedGitFolder(repository))]);
  for (const folder of folders) {
    for (const lender of linesOf(join(folder, 'info', 'alternates'))) folders.add(realPath(lender, folder));
  }
  return [...folders];
}

/** Without blanks and comments, and none if the file is missing. */
export function linesOf(file: string): string[] {
  const text = attempt(() => readFileSync(file, 'utf8')) ?? '';
  return text.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('#'));
}
