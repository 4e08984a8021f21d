import { headline } from '../parse-input.ts';
import type { Transaction } from '../transaction.ts';
import { openTasks } from './queries.ts';
import type { Predecessor, Task } from './record.ts';
import { requeue } from './transitions.ts';

const HANDOVER_LENGTH = 4000;

export function asPredecessor(task: Task): Predecessor {
  const { id, number, title, member, state, report, result } = task;
  const entry = { task: id, number, title, member, summary: '' };
  if (state.kind !== 'done') return { ...entry, status: state.kind === 'cancelled' ? 'stopped' : 'pending' };
  return {
    ...entry,
    status: result?.isAccepted ? 'waived' : result?.verdict?.failure ? 'stopped' : 'passed',
    summary: headline(report?.summary ?? '', HANDOVER_LENGTH),
    commit: result && result.changes.files > 0 ? result.changes.commit : undefined,
  };
}

/** Tells the tasks that no member has begun how this one now stands. */
export function updateDependants(tx: Transaction, task: Task): void {
  for (const dependant of openTasks(tx.state, task.team)) {
    const index = dependant.after.findIndex((entry) => entry.task === task.id);
    if (index < 0 || dependant.hasRun) continue;
    dependant.after[index] = asPredecessor(task);
    // Whatever it was doing, or was stopped by, rested on the predecessor's earlier work.
    const isOutdated = dependant.state.kind !== 'blocked' || stoppedPredecessors(dependant).length === 0;
    if (isOutdated && dependant.state.kind !== 'queued') requeue(tx, dependant);
  }
}

export function stoppedPredecessors(task: Task): Predecessor[] {
  return task.after.filter(({ status }) => status === 'stopped');
}
