import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { JobFolders } from '../system/paths.ts';
import { filesIn } from './files.ts';

/** Where a ref has been is how the bot finds commits that the member has left behind. So its own moves are forgotten. */
export function forgetMoves(folders: JobFolders): void {
  for (const log of moveLogsOf(folders)) rmSync(log);
}

/** The reflogs, but for the stash's, which holds the stashes themselves. */
export function moveLogsOf({ workspace }: JobFolders): string[] {
  const gitFolder = join(workspace, '.git');
  return [...filesIn(gitFolder, 'logs'), ...filesIn(gitFolder, 'worktrees')]
    .filter((path) => /^(worktrees\/[^/]+\/)?logs\/(?!refs\/stash$)/.test(path))
    .map((path) => join(gitFolder, path));
}
