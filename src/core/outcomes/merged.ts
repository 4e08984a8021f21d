import type { Transaction } from '../transaction.ts';
import { teamOf } from '../transaction.ts';
import { finishTask } from './announce.ts';
import { endDiscarded } from './discarded.ts';
import { heldAt, openOutcomes } from './queries.ts';
import type { Outcome } from './record.ts';
/** The user has taken work that did not pass, so the task that was held for it is done. */
export function acceptHeldTask(tx: Transaction, outcome: Outcome): void {
  const task = heldAt(tx.state, outcome);
  if (!task?.result) return;
  task.result.isAccepted = true;
  finishTask(tx, task);
}

/** An outcome's work is in its base. Its task is done, and other results that hold some of it are measured again. */
export function noteMerged(tx: Transaction, outcome: Outcome): void {
  const team = teamOf(tx, outcome);
  acceptHeldTask(tx, outcome);
  const merged = outcome.work?.tasks ?? [];
  endDiscarded(tx, team, 'in-base', ({ tasks }) => tasks.every((number) => merged.includes(number)));
  for (const ended of team.recent) if (merged.includes(ended.number)) ended.unmerged = false;
  for (const { id, work, reports } of openOutcomes(tx.state, team.id)) {
    if (id === outcome.id || !work?.project || !work.tasks.some((number) => merged.includes(number))) continue;
    work.isStale = true;
    work.tasks = work.tasks.filter(
      (number) => !merged.includes(number) || reports.some((own) => own.number === number),
    );
  }
}
