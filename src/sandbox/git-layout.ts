import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { realPath } from './access.ts';
import { attempt } from './attempt.ts';

/** The folder that holds a repository's objects and branches, be it a checkout, a linked worktree or bare. */
export function sharedGitFolder(repository: string): string {
  const dotGit = join(repository, '.git');
  const pointer = linesOf(dotGit)[0]?.replace(/^gitdir: /, '');
  const own = realPath(pointer ?? (existsSync(dotGit) ? dotGit : repository), repository);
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

function linesOf(file: string): string[] {
  const text = attempt(() => readFileSync(file, 'utf8')) ?? '';
  return text.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('#'));
}
