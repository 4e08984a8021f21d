import { verdictOn } from '../checks/record.ts';
import { noAccess } from '../decisions/access.ts';
import { checkAction } from '../decisions/permissions.ts';
import { refuse } from '../errors.ts';
import type { Outcome } from '../outcomes/record.ts';
import { openTasks, takesMember, takesSlot } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import type { Result } from '../tasks/result.ts';
import { moveTo, reportCutOff } from '../tasks/transitions.ts';
import type { Team } from '../teams/record.ts';
import { asStored, find, newId, type Transaction, teamOf } from '../transaction.ts';
import type { User } from '../values.ts';
import type { Merge } from './record.ts';

type Request = Pick<
  Merge,
  'team' | 'task' | 'outcome' | 'title' | 'commit' | 'verdict' | 'checks' | 'into' | 'reverts' | 'wip'
>;

export function queueMerge(tx: Transaction, request: Request): void {
  const id = newId(tx, 'g');
  const { actions: _, ...access } = asStored(find(tx, 'tasks', request.task)?.grants ?? { ...noAccess(), actions: [] });
  tx.state.merges[id] = { ...asStored(request), id, access, stage: 'queued', attempt: 0, consent: false };
}

/** Takes a task's work into a branch of the bot's own. */
export function mergeUntapped(
  tx: Transaction,
  task: Task,
  into: string,
  { changes, verdict, isAccepted }: Result,
): void {
  const { team, id, title } = task;
  moveTo(tx, task, { kind: 'merging' });
  queueMerge(tx, {
    team,
    task: id,
    title,
    commit: changes.commit,
    verdict,
    into,
    checks: isAccepted && verdict?.failure ? 'never' : 'if-combined',
  });
}

/** Approves the commit that the outcome shows, whatever its branch has come to hold since. */
export function mergeOutcome(tx: Transaction, outcome: Outcome, by: User): void {
  const { id, team, task, title, work, verdict, recheck, isAccepted, wip } = outcome;
  if (!work || !task) refuse({ code: 'stale-button' });
  outcome.merge = { status: 'merging', by };
  const isOutdated = recheck || (verdict && !verdictOn(work.commit, teamOf(tx, outcome), verdict));
  const isFailing = verdict?.failure || (isAccepted && !work.project && !verdict);
  const checks = isFailing ? 'never' : isOutdated ? 'always' : 'if-combined';
  queueMerge(tx, { team, task, outcome: id, title, commit: work.commit, verdict, checks, into: work.base, wip });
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
    if (taken.has(targetOf(merge)) || waitsForResolver(tx, merge)) continue;
    taken.add(targetOf(merge));
    advanceMerge(merge, 'combining');
  }
}

/** If other work landed while a member resolves conflicts with a branch, it would have to resolve them all over again. */
function waitsForResolver({ state }: Transaction, merge: Merge): boolean {
  if (merge.outcome || state.tasks[merge.task]?.git.isResolving) return false;
  const tasks = openTasks(state, merge.team);
  // One that waits for the user, or for a member who is busy, may take hours.
  const isMoving = (task: Task): boolean =>
    task.state.kind === 'queued'
      ? !tasks.some((other) => other.member === task.member && takesMember(other))
      : takesSlot(task) || task.state.kind === 'merging';
  return tasks.some((task) => task.git.isResolving && task.git.mergeInto === merge.into && isMoving(task));
}
