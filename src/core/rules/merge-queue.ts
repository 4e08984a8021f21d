import { refuse } from '../errors.ts';
import type { Merge, Outcome } from '../records/outcome.ts';
import type { Team } from '../records/team.ts';
import type { User } from '../records/values.ts';
import { find, newId, type Transaction, teamOf } from '../transaction.ts';
import { reportCutOff } from './moves.ts';
import { checkAction } from './permissions.ts';

type Request = Pick<Merge, 'team' | 'task' | 'outcome' | 'title' | 'commit' | 'verdict' | 'into'>;

export function queueMerge(tx: Transaction, request: Request, recheck = false): void {
  const id = newId(tx, 'g');
  const hosts = [...(find(tx, 'tasks', request.task)?.hosts ?? [])];
  tx.state.merges[id] = { ...request, id, recheck, hosts, stage: 'queued', attempt: 0, consent: false };
}

/** Approves the commit that the outcome shows, whatever its branch has come to hold since. */
export function mergeOutcome(tx: Transaction, outcome: Outcome, by: User): void {
  const { id, team, task, title, work, check } = outcome;
  if (!work || !task) refuse({ code: 'stale-button' });
  outcome.merge = { status: 'merging', by };
  const verdict = check?.verdict ?? 'unchecked';
  const current = teamOf(tx, outcome);
  // With a `setup`, a fresh clone can show that the commit passes without the member's ignored files.
  const recheck = current.check !== check?.command || (!!current.setup && tx.state.bot.main.host.sandbox);
  queueMerge(tx, { team, task, outcome: id, title, commit: work.commit, verdict, into: work.base }, recheck);
}

export function advanceMerge(merge: Merge, stage: Merge['stage']): void {
  merge.stage = stage;
  merge.attempt++;
}

/** Starts a merge's check afresh. One that the user allowed once is not run again on the strength of that. */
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
