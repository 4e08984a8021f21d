import type { Clone } from './clone.ts';
import { isAncestor } from './git.ts';
import { commitIndex } from './saving/commit-work.ts';
import { stageWork } from './saving/stage-work.ts';

export interface Incoming {
  commit: string;
  message: string;
  /** Where its work started, if the base has dropped that commit: merging would bring the dropped history back. */
  droppedStart?: string | undefined;
}

/**
 * Adds a commit's work to a clone that has nothing uncommitted, and returns the files that conflicted. Those are
 * committed with their markers, so that the next commit can be merged in and no half-done state is left to recover.
 */
export async function mergeIn(clone: Clone, { commit, message, droppedStart }: Incoming): Promise<string[]> {
  const { git } = clone;
  const head = await git(['rev-parse', 'HEAD']);
  if (await isAncestor(git, commit, head)) return [];
  if (!droppedStart && (await isAncestor(git, head, commit))) {
    await git(['merge', '--quiet', '--ff-only', commit]);
    return [];
  }

  const command = droppedStart
    ? ['cherry-pick', '--no-commit', await git(['commit-tree', '-m', 'work', '-p', droppedStart, `${commit}^{tree}`])]
    : ['merge', '--quiet', '--no-commit', '--no-ff', commit];
  const failure = await git(command).then(
    () => undefined,
    (error: unknown) => error,
  );
  const unmerged = await git.list(['ls-files', '-z', '--unmerged']);
  const conflicts = [...new Set(unmerged.map((line) => line.slice(line.indexOf('\t') + 1)))];
  if (failure && conflicts.length === 0) throw failure;
  if (conflicts.length > 0) await stageWork(clone);
  await commitIndex(clone, droppedStart ? [head] : [head, commit], message);
  return conflicts;
}
