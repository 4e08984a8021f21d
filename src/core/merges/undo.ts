import { checkStatusOf } from '../checks/record.ts';
import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import type { Outcome } from '../outcomes/record.ts';
import { isUndoable } from '../outcomes/record.ts';
import { taskId } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { isFinished } from '../tasks/record.ts';
import { tell } from '../tasks/transitions.ts';
import type { Transaction } from '../transaction.ts';
import { find, log, OK, openTeamOf } from '../transaction.ts';
import { queueMerge } from './queue.ts';
import type { Merge } from './record.ts';
/** Lands a revert as any merge lands: combined with the branch's tip, checked, and added on top. */
export function requestUndo(tx: Transaction, event: EventOf<'undo'>): Receipt {
  const outcome = find(tx, 'outcomes', event.outcome) ?? refuse({ code: 'stale-button' });
  openTeamOf(tx, outcome);
  const { id, team, task, title, work, merge } = outcome;
  const reverts = merge?.status === 'merged' ? merge.landed : undefined;
  if (!isUndoable(outcome) || !reverts || !task || !work) refuse({ code: 'stale-button' });
  outcome.undo = { status: 'undoing', by: event.by };
  queueMerge(tx, { team, task, outcome: id, title, commit: reverts.after, reverts, checks: 'always', into: work.base });
  return OK;
}

export function finishUndo(tx: Transaction, { into, candidate }: Merge, outcome: Outcome, task: Task): void {
  const by = outcome.undo?.status === 'undoing' ? outcome.undo.by : outcome.askedBy;
  const wasGone = candidate?.changes.files === 0 || undefined;
  outcome.undo = { status: 'undone', by, check: checkStatusOf(candidate?.verdict), wasGone };
  log(tx, task, `reverted in ${into} by ${by.name}`);
  for (const number of new Set([task.number, ...(outcome.work?.tasks ?? [])])) {
    const reverted = find(tx, 'tasks', taskId(task.team, number));
    // A task that is open again still has the work, and meets the revert when it is next merged.
    if (reverted && isFinished(reverted)) tell(tx, reverted, { kind: 'undone', from: into });
  }
}
