import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Clone, pointAt, remember } from './clone.ts';
import { entryAt } from './files.ts';
import { commitAt } from './git.ts';
import { stageWork } from './stage-work.ts';
import { editedSubmoduleFiles } from './submodules.ts';

const LONGEST_SUBJECT = 200;
const FILES_NAMED = 12;

/** Work that cannot be committed as it stands. The message tells the member what to put right. */
export class UnfinishedWork extends Error {}

/** Commits whatever the member left, on top of its own commits, and records the result. */
export async function commitWork(clone: Clone, title: string): Promise<string> {
  await refuseUnfinished(clone);
  await stageWork(clone);
  const commit = await commitIndex(clone, await parentsOf(clone), title);
  remember(clone, { commit });
  return commit;
}

/** Moves the branch to a commit of the index, or to the only parent if the index adds nothing to it. */
export async function commitIndex(clone: Clone, parents: string[], message: string): Promise<string> {
  const { git, secrets, folders } = clone;
  const [tree, parentTree] = await Promise.all([git(['write-tree']), git(['rev-parse', `${parents[0]}^{tree}`])]);
  const subject = [...secrets.mask(message).replace(/[\s\0]+/g, ' ')].slice(0, LONGEST_SUBJECT).join('');
  const commit =
    parents.length === 1 && tree === parentTree
      ? (parents[0] as string)
      : await git(['commit-tree', ...parents.flatMap((parent) => ['-p', parent]), tree], `${subject}\n`);
  await pointAt(clone, commit);
  for (const name of ['MERGE_HEAD', 'MERGE_MSG', 'MERGE_MODE', 'CHERRY_PICK_HEAD', 'REVERT_HEAD']) {
    rmSync(join(folders.workspace, '.git', name), { force: true });
  }
  return commit;
}

/** The member's commits are kept, unless they are cut off from the project's history or hold a copied file. */
async function parentsOf({ git, record, folders }: Clone): Promise<string[]> {
  const isMerging = entryAt(join(folders.workspace, '.git', 'MERGE_HEAD'));
  const [head, merging] = await Promise.all([commitAt(git, 'HEAD'), isMerging && commitAt(git, 'MERGE_HEAD')]);
  if (!head || (head !== record.commit && !(await git.ask(['merge-base', head, record.commit]))))
    return [record.commit];
  const parents = merging ? [head, merging] : [head];
  const leak =
    record.copied.length > 0 &&
    (await git(['rev-list', '-1', '--full-history', ...parents, `^${record.commit}`, '--', ...record.copied]));
  return leak ? [record.commit] : parents;
}

async function refuseUnfinished(clone: Clone): Promise<void> {
  if (['rebase-merge', 'rebase-apply'].some((name) => entryAt(join(clone.folders.workspace, '.git', name)))) {
    throw new UnfinishedWork('A rebase is still in progress in the workspace. Continue or abort it.');
  }
  const edited = await editedSubmoduleFiles(clone);
  if (edited.length > 0) {
    throw new UnfinishedWork(
      `Changes inside a submodule cannot be saved with this project. Restore or remove these, or put build output in the project's .gitignore: ${edited.slice(0, FILES_NAMED).join(', ')}${edited.length > FILES_NAMED ? ` (+${edited.length - FILES_NAMED})` : ''}`,
    );
  }
}
