import { join } from 'node:path';
import { UserError } from '../../core/errors.ts';
import type { MergeObstacle } from '../../core/merges/record.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import { checkoutOf } from '../checkouts.ts';
import { entryAt } from '../files.ts';
import { commitAt, isAncestor, onPaths, updateRefs } from '../git.ts';
import { isMerged } from '../history/copies.ts';
import {
  baseIsGone,
  type Repository,
  refsOf,
  refWord,
  repositoryAt,
  repositoryOf,
  tipOf,
  type WorkspaceContext,
} from '../repository.ts';
import { removeMergedBranches } from '../task-branch.ts';
import { areInSnapshots } from '../uncommitted.ts';

type Landing = { type: 'landed' | 'tip-moved' } | { type: 'merge-refused'; obstacle: MergeObstacle };

export async function land(context: WorkspaceContext, job: JobOf<'land'>, { submit }: JobContext): Promise<void> {
  const { team, merge } = job;
  const repository = await repositoryOf(context, team);
  const landing = await fastForward(context, repository, job).finally(() =>
    updateRefs(repository.git, [['delete', `${refsOf(team).candidates}/${refWord(merge.id)}`]]),
  );
  // The work has landed whatever comes of this, and the next merge tries again.
  if (landing.type === 'landed' && (merge.outcome || merge.into === team.base)) {
    await removeMergedBranches(repository, team, merge.into).catch(() => {});
  }
  await submit({ ...landing, merge: merge.id, attempt: merge.attempt });
}

async function fastForward(
  context: WorkspaceContext,
  repository: Repository,
  { team, merge }: JobOf<'land'>,
): Promise<Landing> {
  if (!merge.candidate) return { type: 'tip-moved' };
  const { git } = repository;
  const { start, commit } = merge.candidate.changes;
  const ref = `refs/heads/${merge.into}`;
  const tip = (await commitAt(git, ref)) ?? (merge.outcome && baseIsGone(merge.into));
  if (tip && (await isAncestor(git, commit, tip))) return { type: 'landed' };
  // A base that was wound back is still an ancestor, but landing would undo what the user did.
  const isWoundBack = tip && merge.outcome && !(await isAncestor(git, start, await tipOf(repository, merge.into)));
  // A plan's branch is the bot's own, and may have been replayed on a newer base.
  const isPlans = !merge.outcome && merge.into !== team.base;
  const holdsTip =
    !tip || (await (isPlans ? isMerged({ repository, team }, tip, commit) : isAncestor(git, tip, commit)));
  if (isWoundBack || !holdsTip) return { type: 'tip-moved' };

  const checkout = tip ? await checkoutOf(repository, merge.into) : undefined;
  if (checkout?.operation) return refused({ kind: 'busy', operation: checkout.operation });
  if (isPlans) {
    // Nobody tapped, so the files in front of the user must not change.
    if (checkout) throw new UserError({ code: 'checked-out', branch: merge.into, path: checkout.path });
    await updateRefs(git, [['update', `${refsOf(team).work}/${merge.into}`, commit]]);
  }
  if (checkout) return moveCheckout(repositoryAt(context, checkout.path), commit, merge.wip);
  await updateRefs(git, [tip ? ['update', ref, commit, tip] : ['create', ref, commit]]);
  return { type: 'landed' };
}

async function moveCheckout(checkout: Repository, commit: string, snapshots: string[] = []): Promise<Landing> {
  const incoming = await differing(checkout, 'HEAD', commit);
  const files = await uncommittedAmong(checkout, incoming, commit);
  if (files.length > 0 && !(await areInSnapshots(checkout, files, snapshots)))
    return refused({ kind: 'uncommitted', files });

  const filters = (await checkout.git.ask(['config', '--get-regexp', '^filter\\..*\\.(smudge|clean|process)$'])) ?? '';
  const words = filters.split(/[\s"']+/);
  const script = incoming.find((path) => words.some((word) => word === path || word.endsWith(`/${path}`)));
  if (script) throw new UserError({ code: 'changes-filter', path: script });

  if (snapshots.length > 0) await giveWay(checkout, incoming, commit);
  await checkout.git([
    'merge',
    '--quiet',
    '--ff-only',
    '--no-autostash',
    '--no-overwrite-ignore',
    '--no-squash',
    commit,
  ]);
  return { type: 'landed' };
}

/** The task started from the user's changes to these files, so its result takes their place. */
async function giveWay({ git }: Repository, incoming: string[], commit: string): Promise<void> {
  const deleted = new Set(
    await git.list(['diff', '-z', '--name-only', '--no-renames', '--diff-filter=D', 'HEAD', commit, '--']),
  );
  await onPaths(git, ['rm', '--quiet', '--force', '--ignore-unmatch'], [...deleted]);
  await onPaths(
    git,
    ['checkout', '--quiet', commit],
    incoming.filter((path) => !deleted.has(path)),
  );
}

/** Those of the `incoming` paths at which the checkout holds something that no commit has. */
async function uncommittedAmong(checkout: Repository, incoming: string[], commit: string): Promise<string[]> {
  const [edited, staged, added, unlikeCommit] = await Promise.all([
    differing(checkout, 'HEAD'),
    differing(checkout, '--cached', 'HEAD'),
    differing(checkout, '--diff-filter=A', 'HEAD', commit),
    differing(checkout, commit),
  ]);
  const inTheWay = added.filter((path) => entryAt(join(checkout.path, path))?.isDirectory() === false);
  const uncommitted = new Set([...edited, ...staged, ...inTheWay]);
  // A landing that was cut off has left files that already are what they will be.
  const pending = new Set(unlikeCommit);
  return incoming.filter((path) => uncommitted.has(path) && pending.has(path));
}

function differing({ git }: Repository, ...comparison: string[]): Promise<string[]> {
  return git.list(['diff', '-z', '--name-only', '--no-renames', '--ignore-submodules=all', ...comparison, '--']);
}

function refused(obstacle: MergeObstacle): Landing {
  return { type: 'merge-refused', obstacle };
}
