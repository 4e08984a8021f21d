import type { Merge, Outcome } from '../records/outcome.ts';
import type { Team } from '../records/team.ts';
import type { User } from '../records/values.ts';
import { refuse } from '../refusals.ts';
import { find, newId, type Turn, teamOf } from '../turn.ts';
import { reportCutOff } from './moves.ts';
import { checkAction } from './permissions.ts';

type Request = Pick<Merge, 'team' | 'task' | 'outcome' | 'title' | 'commit' | 'verdict' | 'into'>;

export function queueMerge(turn: Turn, request: Request, recheck = false): void {
  const id = newId(turn, 'g');
  const hosts = [...(find(turn, 'tasks', request.task)?.hosts ?? [])];
  turn.state.merges[id] = { ...request, id, recheck, hosts, stage: 'queued', attempt: 0, consent: false };
}

/** Approves the commit that the outcome shows, whatever its branch has come to hold since. */
export function mergeOutcome(turn: Turn, outcome: Outcome, by: User): void {
  const { id, team, task, title, work, check } = outcome;
  if (!work || !task) refuse({ code: 'stale-button' });
  outcome.merge = { status: 'merging', by };
  const verdict = check?.verdict ?? 'unchecked';
  const current = teamOf(turn, outcome);
  // With a `setup`, a fresh clone can show that the commit passes without the member's ignored files.
  const recheck = current.check !== check?.command || (!!current.setup && turn.state.bot.main.host.sandbox);
  queueMerge(turn, { team, task, outcome: id, title, commit: work.commit, verdict, into: work.base }, recheck);
}

export function advanceMerge(merge: Merge, stage: Merge['stage']): void {
  merge.stage = stage;
  merge.attempt++;
}

/** Starts a merge's check afresh. One that the user allowed once is not run again on the strength of that. */
export function interruptMerge(turn: Turn, merge: Merge): void {
  if (merge.stage !== 'combining') return;
  const task = merge.consent ? find(turn, 'tasks', merge.task) : undefined;
  if (task) reportCutOff(turn, task, checkAction(teamOf(turn, merge)));
  merge.consent = false;
  merge.attempt++;
}

export function mergesOf({ state }: Turn, team: Team): Merge[] {
  return Object.values(state.merges).filter((merge) => merge.team === team.id);
}

/** Merges into one branch go one at a time, oldest first, even when they come from different teams. */
export function startMerges(turn: Turn): void {
  const merges = Object.values(turn.state.merges).sort((a, b) => (a.id < b.id ? -1 : 1));
  const targetOf = (merge: Merge): string => `${teamOf(turn, merge).project?.path ?? merge.team}:${merge.into}`;
  const taken = new Set(merges.filter(({ stage }) => stage !== 'queued').map(targetOf));
  for (const merge of merges) {
    if (taken.has(targetOf(merge))) continue;
    taken.add(targetOf(merge));
    advanceMerge(merge, 'combining');
  }
}
