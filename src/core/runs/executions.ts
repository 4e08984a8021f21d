import type { EventOf, Receipt } from '../events.ts';
import { DELAYS } from '../limits.ts';
import { runOf } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { continueRun, requeue, tell } from '../tasks/transitions.ts';
import { ALLOWED, IGNORED, OK, type Transaction } from '../transaction.ts';
import type { Action } from '../values.ts';

/** Has the bot carry out an approved action, so that nothing depends on the model making the same call again. */
export function execute(tx: Transaction, task: Task, id: string, action: Action): void {
  const run = runOf(task);
  task.state = {
    kind: 'executing',
    id,
    action,
    isStarted: false,
    held: run && { run, until: tx.now + DELAYS.heldRun },
  };
}

export function startExecution(tx: Transaction, event: EventOf<'execution-starting'>): Receipt {
  const task = tx.state.tasks[event.task];
  if (task?.state.kind !== 'executing' || task.state.id !== event.execution) return IGNORED;
  if (task.state.isStarted) {
    // The job is being repeated, so its first try was cut off. Requeueing reports that.
    requeue(tx, task);
    return IGNORED;
  }
  task.state.isStarted = true;
  return ALLOWED;
}

export function endExecution(tx: Transaction, event: EventOf<'execution-ended'>): Receipt {
  const task = tx.state.tasks[event.task];
  if (task?.state.kind !== 'executing' || task.state.id !== event.execution) return IGNORED;
  const { id, action } = task.state;
  // It ran to its end, so leaving this state must not report it as cut off.
  task.state.isStarted = false;
  tell(tx, task, { kind: 'executed', action, output: event.output }, id);
  continueRun(tx, task);
  return OK;
}
