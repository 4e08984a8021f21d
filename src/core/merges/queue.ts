import { noAccess } from '../decisions/access.ts';
import { checkAction } from '../decisions/permissions.ts';
import { refuse } from '../errors.ts';
import type { Outcome } from '../outcomes/record.ts';
import { reportCutOff } from '../tasks/transitions.ts';
import type { Team } from '../teams/record.ts';
import { asStored, find, newId, type Transaction, teamOf } from '../transaction.ts';
import type { User } from '../values.ts';
import type { Merge } from './record.ts';

type Request = Pick<Merge, 'team' | 'task' | 'outcome' | 'title' | 'commit' | 'verdict' | 'into'>;

export function queueMerge(tx: Transaction, request: Request, recheck = false): void {
  const id = newId(tx, 'g');
  const { actions: _, ...access } = asStored(find(tx, 'tasks', request.task)?.grants ?? { ...noAccess(), actions: [] });
  tx.state.merges[id] = { ...request, id, recheck, access, stage: 'queued', attempt: 0, consent: false };
}

/** Approves the commit that the outcome shows, whatever its branch has come to hold since. */
export function mergeOutcome(tx: Transaction, outcome: Outcome, by: User): void {
  const { id, team, task, title, work, check } = outcome;
  if (!work || !task) refuse({ code: 'stale-button' });
  outcome.merge = { status: 'merging', by };
  const verdict = check?.verdict ?? 'unchecked';
  const current = teamOf(tx, outcome);
  const recheck = current.check !== check?.command;
  queueMerge(tx, { team, task, outcome: id, title, commit: work.commit, verdict, into: work.base }, recheck);
}

export function advanceMerge(merge: Merge, stage: Merge['stage']): void {
  merge.stage = stage;
  merge.attempt++;
}

/** Restarts a merge's check. If the user had allowed it to run once, they are told and asked again. */
export function interruptMerge(tx: Transaction, merge: Merge): void {
  if (merge.stage !== 'combining') return;
  const task = merge.consent ? find(tx, 'tasks', merge.task) : undefined;
  if (task) reportCutOff(tx, task, checkAction(teamOf(tx, merge)));
  merge.consent = false;
  merge.attempt++;
}

export function mergesOf({ state }: Transaction, team: Team): Merge[] {
  return Object.values(state.merges).filter((merge) => merge.team === team.id);
}

/** Merges into one branch go one at a time, oldest first, even when they come from different teams. */
export function startMerges(tx: Transaction): void {
  const merges = Object.values(tx.state.merges).sort((a, b) => (a.id < b.id ? -1 : 1));
  const targetOf = (merge: Merge): string => `${teamOf(tx, merge).project?.path ?? merge.team}:${merge.into}`;
  const taken = new Set(merges.filter(({ stage }) => stage !== 'queued').map(targetOf));
  for (const merge of merges) {
    if (taken.has(targetOf(merge))) continue;
    taken.add(targetOf(merge));
    advanceMerge(merge, 'combining');
  }
}
