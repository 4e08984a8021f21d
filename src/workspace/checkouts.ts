import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { linesOf, ownGitFolder } from '../system/git-layout.ts';
import type { Repository } from './repository.ts';

/** A worktree that has a branch in use. */
export interface Checkout {
  path: string;
  /** What the user is in the middle of there. */
  operation: string | undefined;
}

/** These detach HEAD, and note in a file which branch they will return to. */
const DETACHING = { 'rebase-merge/head-name': 'rebase', 'rebase-apply/head-name': 'rebase', BISECT_START: 'bisect' };

const ON_THE_BRANCH = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-apply': 'am',
};

export async function checkoutOf({ git, path: known }: Repository, branch: string): Promise<Checkout | undefined> {
  const ref = `refs/heads/${branch}`;
  for (const entry of (await git(['worktree', 'list', '--porcelain'])).split('\n\n')) {
    const [first = '', ...facts] = entry.split('\n');
    const listed = first.replace('worktree ', '');
    // Where `.git` is kept apart from the files, as in a submodule, git lists that folder in place of the checkout.
    const path = listed === ownGitFolder(known) ? known : listed;
    if (!existsSync(path)) continue;
    const folder = ownGitFolder(path);
    const detaching = Object.entries(DETACHING).find(([file]) =>
      linesOf(join(folder, file)).some((name) => name === ref || name === branch),
    );
    if (detaching) return { path, operation: detaching[1] };
    if (facts.includes(`branch ${ref}`)) {
      return { path, operation: Object.entries(ON_THE_BRANCH).find(([file]) => existsSync(join(folder, file)))?.[1] };
    }
  }
  return undefined;
}
