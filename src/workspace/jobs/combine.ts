import { type Verdict, verdictOn } from '../../core/checks/record.ts';
import type { Candidate } from '../../core/merges/record.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import { droppedStart, measure } from '../changes.ts';
import type { Clone } from '../clone.ts';
import { type Origin, originOf, remember, sharedRefs, withClone } from '../clone.ts';
import { commitAt, isAncestor, updateRefs } from '../git.ts';
import { isMerged, pinAdditions } from '../history/copies.ts';
import { replay, revert, stack } from '../history/replay.ts';
import { refsOf, refWord, tipOf, type WorkspaceContext } from '../repository.ts';
import { signWork, transferWork } from '../saving/save-work.ts';
import { judge } from '../verdict.ts';

type Setback =
  | { type: 'merge-needs-host'; host: string }
  | { type: 'merge-needs-consent' }
  | { type: 'merge-conflicted'; files: string[] }
  | { type: 'merge-check-failed'; verdict: Verdict };
type Combined = Omit<Candidate, 'changes'> & { commit: string };

export async function combine(
  context: WorkspaceContext,
  job: JobOf<'combine'>,
  { submit, signal }: JobContext,
): Promise<void> {
  const { team, merge } = job;
  const origin = await originOf(context, team);
  const { repository } = origin;
  // A tap merges into a branch of the user's, which is not the bot's to make.
  const base = await tipOf(repository, merge.outcome ? merge.into : team.base);
  const tip = merge.outcome ? base : ((await commitAt(repository.git, `refs/heads/${merge.into}`)) ?? base);
  const result = await findCandidate(origin, job, { tip, base }, signal);
  const about = { merge: merge.id, attempt: merge.attempt };
  if ('type' in result) {
    await submit({ ...result, ...about });
    return;
  }
  const { commit, ...found } = result;
  await updateRefs(repository.git, [['update', `${refsOf(team).candidates}/${refWord(merge.id)}`, commit]]);
  await submit({ type: 'combined', candidate: { ...found, changes: await measure(origin, commit, base) }, ...about });
}

async function findCandidate(
  origin: Origin,
  job: JobOf<'combine'>,
  { tip, base }: { tip: string; base: string },
  signal: AbortSignal,
): Promise<Combined | Setback> {
  const { team, merge } = job;
  const { git } = origin.repository;
  const { reverts } = merge;
  if (reverts) {
    const start = { branch: merge.into, commit: tip, refs: await sharedRefs(origin) };
    return withClone(origin, merge.id, start, async (clone) =>
      checkCandidate(clone, await revert(clone, reverts), job, signal),
    );
  }
  const asItIs = (commit: string): Combined => ({ commit, verdict: verdictOn(commit, team, merge.verdict) });
  const isIn = await isMerged(origin, merge.commit, tip);
  if (isIn && (merge.outcome || tip === merge.commit)) return asItIs(tip);
  // A plan's branch lags behind the base, which is not the same as having dropped its commits.
  const dropped = merge.outcome ? await droppedStart(origin, merge.commit, tip) : undefined;
  const isPlans = !merge.outcome && merge.into !== team.base;
  if (isPlans) await pinAdditions(origin, merge.into);
  const isAhead =
    !isIn && !dropped && (await (isPlans ? isMerged(origin, tip, merge.commit) : isAncestor(git, tip, merge.commit)));
  if (isAhead && merge.checks !== 'always') return asItIs(merge.commit);

  const start = { branch: merge.into, commit: isAhead ? merge.commit : tip, refs: await sharedRefs(origin) };
  return withClone(origin, merge.id, start, async (clone) => {
    const incoming = { commit: merge.commit, droppedStart: dropped };
    const files = isIn || isAhead ? [] : await (isPlans ? stack(clone, tip, incoming, base) : replay(clone, incoming));
    return checkCandidate(clone, files, job, signal);
  });
}

async function checkCandidate(
  clone: Clone,
  conflicts: string[],
  { team, merge, confinement }: JobOf<'combine'>,
  signal: AbortSignal,
): Promise<Combined | Setback> {
  if (conflicts.length > 0) return { type: 'merge-conflicted', files: conflicts };
  const isChecked = team.check && merge.checks !== 'never';
  if (isChecked && confinement === 'forbidden') return { type: 'merge-needs-consent' };
  // Taken before the check runs, since that can change the clone.
  remember(clone, { commit: await clone.git(['rev-parse', 'HEAD']) });
  await transferWork(clone);
  const combined = { commit: await signWork(clone), unsigned: clone.record.unsigned };
  if (!isChecked) return combined;
  const { verdict, hostToAsk: host } = await judge(clone, { confinement, access: merge.access, signal });
  if (host) return { type: 'merge-needs-host', host };
  return verdict.failure ? { type: 'merge-check-failed', verdict } : { ...combined, verdict };
}
