import type { JobContext, JobOf } from '../../core/ports.ts';
import type { Verdict } from '../../core/values.ts';
import { droppedStart, measure } from '../changes.ts';
import { type Origin, originOf, withClone } from '../clone.ts';
import { commitAt, isAncestor, updateRefs } from '../git.ts';
import { mergeIn } from '../merge-in.ts';
import { refsOf, refWord, tipOf, type WorkspaceContext } from '../repository.ts';
import { transferWork } from '../save-work.ts';
import type { Failure } from '../team-commands.ts';
import { judge } from '../verdict.ts';

type Setback =
  | { type: 'merge-needs-host'; host: string }
  | { type: 'merge-conflicted' | 'merge-needs-consent' }
  | ({ type: 'merge-check-failed' } & Failure);
type Candidate = { commit: string; verdict: Verdict };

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
  const tip = (await commitAt(repository.git, `refs/heads/${merge.into}`)) ?? base;
  const result = await findCandidate(origin, job, tip, signal);
  const about = { merge: merge.id, attempt: merge.attempt };
  if ('type' in result) {
    await submit({ ...result, ...about });
    return;
  }
  await updateRefs(repository.git, [['update', `${refsOf(team).candidates}/${refWord(merge.id)}`, result.commit]]);
  const changes = await measure(origin, result.commit, base);
  await submit({ type: 'combined', verdict: result.verdict, changes, ...about });
}

async function findCandidate(
  origin: Origin,
  { team, merge, confinement }: JobOf<'combine'>,
  tip: string,
  signal: AbortSignal,
): Promise<Candidate | Setback> {
  const { git } = origin.repository;
  const isIn = await isAncestor(git, merge.commit, tip);
  if (isIn && (merge.outcome || tip === merge.commit)) return { commit: tip, verdict: merge.verdict };
  // A plan's branch lags behind the base, which is not the same as having dropped its commits.
  const dropped = merge.outcome ? await droppedStart(origin, merge.commit, tip) : undefined;
  const isAhead = !isIn && !dropped && (await isAncestor(git, tip, merge.commit));
  if (isAhead && !merge.recheck) return { commit: merge.commit, verdict: merge.verdict };

  return withClone(origin, merge.id, { branch: merge.into, commit: isAhead ? merge.commit : tip }, async (clone) => {
    const message = dropped ? merge.title : `Merge: ${merge.title}`;
    const conflicts =
      isIn || isAhead ? [] : await mergeIn(clone, { commit: merge.commit, message, droppedStart: dropped });
    if (conflicts.length > 0) return { type: 'merge-conflicted' };
    if (team.check && confinement === 'forbidden') return { type: 'merge-needs-consent' };
    // Taken before the check runs, since that can change the clone.
    const commit = await clone.git(['rev-parse', 'HEAD']);
    await transferWork(clone);
    if (!team.check) return { commit, verdict: 'unchecked' };
    // Only what was offered as failing may land failing.
    const excuse = merge.verdict === 'base-fails' ? tip : undefined;
    const judgement = await judge(clone, team.check, excuse, { confinement, access: merge.access, signal });
    if ('verdict' in judgement) return { commit, verdict: judgement.verdict };
    const { hostToAsk: host, ...failure } = judgement.failure;
    return host ? { type: 'merge-needs-host', host } : { type: 'merge-check-failed', ...failure };
  });
}
