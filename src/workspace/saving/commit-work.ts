import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Task } from '../../core/tasks/record.ts';
import type { Leftover } from '../../core/tasks/result.ts';
import { type Clone, pointAt, remember } from '../clone.ts';
import { entryAt } from '../files.ts';
import { commitAt, onPaths } from '../git.ts';
import { type Commit, writeCommit } from '../history/commits.ts';
import { asDraft } from '../history/messages.ts';
import { forgetMoves } from '../reflogs.ts';
import { storeFiltered } from './filters.ts';
import { fingerprintOf } from './fingerprints.ts';
import { rescueLeftCommits } from './left-commits.ts';
import { stageWork } from './stage-work.ts';
import { stagedFiles } from './staged-files.ts';
import { isFitHistory, vet, type Wishes } from './vet.ts';

/** Saves what the member left and what belongs in a commit, as a draft on its own commits. The record has the result. */
export async function commitWork(clone: Clone, { number, git: wishes }: Task): Promise<void> {
  const large = await stageWork(clone, wishes.insisted);
  const { withheld, filtered } = await vetIndex(clone, wishes);
  const own = await ownParents(clone);
  await rescueLeftCommits(clone, own);
  // A file that was taken out again would still be in the history, so the member's commits are then joined into one.
  const isFit = own.every((parent) => parent === clone.record.commit) || (await isFitHistory(clone, own, wishes));
  const message = asDraft('save', `Save unfinished work on task ${number}`);
  const commit = await commitIndex(clone, isFit ? own : [clone.record.commit], message);
  remember(clone, {
    commit,
    withheld: Object.fromEntries([...large.map((path) => [path, 'large'] as const), ...withheld]),
    provided: { ...clone.record.provided, ...Object.fromEntries(filtered) },
  });
  forgetMoves(clone.folders);
}

/** Takes out of the index what does not belong there. `filtered` has the fingerprint of each file that a filter took. */
export async function vetIndex(
  clone: Clone,
  wishes: Wishes,
): Promise<{ withheld: Map<string, Leftover['kind']>; filtered: Map<string, string> }> {
  const { git, record, folders } = clone;
  const staged = await stagedFiles(clone);
  const objections = await vet(clone, staged, wishes);
  await onPaths(git, ['reset', '--quiet', record.commit], [...objections.keys()]);

  const withheld = new Map<string, Leftover['kind']>();
  const filtered = new Map<string, string>();
  for (const { path, mode } of staged) {
    const objection = objections.get(path);
    const stored = objection === 'filter' && (await storeFiltered(clone, path, join(folders.workspace, path)));
    if (stored) {
      await git(['update-index', '--add', '-z', '--index-info'], `${mode} ${stored}\t${path}\0`);
      filtered.set(path, await fingerprintOf(join(folders.workspace, path)));
    } else if (objection && objection !== 'provided') withheld.set(path, objection);
  }
  return { withheld, filtered };
}

/** Only the member can finish one. */
export function isRebasing({ folders }: Clone): boolean {
  return ['rebase-merge', 'rebase-apply'].some((name) => entryAt(join(folders.workspace, '.git', name)));
}

/** Moves the branch to a commit of the index, or to the only parent if the index adds nothing to it. */
export async function commitIndex(
  clone: Clone,
  parents: string[],
  message: string,
  author: Commit['author'] = {},
): Promise<string> {
  const { git, folders } = clone;
  const [tree, parentTree] = await Promise.all([git(['write-tree']), git(['rev-parse', `${parents[0]}^{tree}`])]);
  const commit =
    parents.length === 1 && tree === parentTree
      ? (parents[0] as string)
      : await writeCommit(git, { tree, parents, author, message });
  await pointAt(clone, commit);
  for (const name of ['MERGE_HEAD', 'MERGE_MSG', 'MERGE_MODE', 'CHERRY_PICK_HEAD', 'REVERT_HEAD']) {
    rmSync(join(folders.workspace, '.git', name), { force: true });
  }
  return commit;
}

/** Where the member stands, unless that is cut off from the project's history. */
async function ownParents({ git, record, folders }: Clone): Promise<string[]> {
  const isMerging = entryAt(join(folders.workspace, '.git', 'MERGE_HEAD'));
  const [head, merging] = await Promise.all([commitAt(git, 'HEAD'), isMerging && commitAt(git, 'MERGE_HEAD')]);
  if (!head || (head !== record.commit && !(await git.ask(['merge-base', head, record.commit]))))
    return [record.commit];
  return merging ? [head, merging] : [head];
}
