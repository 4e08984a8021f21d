import type { Changes } from '../core/values.ts';
import { measure } from './changes.ts';
import type { Clone } from './clone.ts';
import { commitWork } from './commit-work.ts';
import { commitAt } from './git.ts';
import { saveBranch } from './task-branch.ts';
import { transferWork } from './transfer.ts';

/**
 * Commits the workspace and saves it to its branch in the repository; a task that changed nothing gets no branch.
 * If the base has been deleted, the work is saved all the same, but cannot be measured.
 */
export async function saveWork(clone: Clone, title: string): Promise<Changes | undefined> {
  const commit = await commitWork(clone, title);
  await transferWork(clone);
  const tip = await commitAt(clone.repository.git, `refs/heads/${clone.team.base}`);
  const changes = tip === undefined ? undefined : await measure(clone, commit, tip);
  if (changes?.start !== commit) await saveBranch(clone, clone.record.branch, commit);
  return changes;
}
