import type { Task } from '../core/tasks/record.ts';
import { type Clone, type Origin, openClone, removeJobFolders } from './clone.ts';
import { commitAt } from './git.ts';
import { isMerged } from './history/copies.ts';
import { refsOf } from './repository.ts';
import { commitWork } from './saving/commit-work.ts';
import { keepLeftovers } from './saving/keep-leftovers.ts';
import { transferWork } from './saving/save-work.ts';
import { clonesOf } from './task-branch.ts';

/** A task's clone, unless the task has had a newer one on another machine. What only the stale one holds is then kept. */
export async function openTaskClone(origin: Origin, task: Task): Promise<Clone | undefined> {
  const [clone, isCurrent] = await Promise.all([openClone(origin, task.id), currentClones(origin, task)]);
  if (!clone || isCurrent(clone.record.attempt)) return clone;
  await commitWork(clone, task);
  await transferWork(clone);
  const { commit } = clone.record;
  await keepLeftovers(clone, task, (await isSaved(clone)) ? [] : [{ kind: 'commit', name: 'earlier', commit }]);
  await removeJobFolders(clone.folders);
  return undefined;
}

/** Tells, by the attempt that made a clone, whether it is the task's newest. */
export async function currentClones(origin: Origin, task: Task): Promise<(attempt: number) => boolean> {
  const made = await clonesOf(origin, task);
  return (attempt) => made.every((other) => other.attempt <= attempt);
}

/** A checkpoint has the same files under another commit. */
async function isSaved(clone: Clone): Promise<boolean> {
  const { repository, team, record } = clone;
  const saved = await commitAt(repository.git, `${refsOf(team).work}/${record.branch}`);
  if (!saved) return false;
  const [tree, savedTrees] = await Promise.all([
    repository.git(['rev-parse', `${record.commit}^{tree}`]),
    repository.git(['log', '--format=%T', '--no-show-signature', `${record.commit}..${saved}`, '--']),
  ]);
  return savedTrees.includes(tree) || isMerged(clone, record.commit, saved);
}
