import type { EventOf, Receipt } from '../events.ts';
import { markMilestone } from '../filter/posts.ts';
import { LIMITS } from '../limits.ts';
import type { Task } from '../records/task.ts';
import { log, OK, type Transaction, teamOf } from '../transaction.ts';
import { hasMoreToDo } from './mail.ts';
import { queueMerge } from './merge-queue.ts';
import { block, moveTo, requeue, stopToAsk, tell } from './moves.ts';
import { finishTask } from './outcomes.ts';
import { checkAction, confinementOf, isStanding, permissionFor } from './permissions.ts';

export function startCheck(tx: Transaction, task: Task): void {
  const team = teamOf(tx, task);
  const action = checkAction(team);
  const needsConsent =
    team.check && confinementOf(tx.state.bot.main.host, team, isStanding(team, action)) === 'forbidden';
  if (needsConsent && !task.checkConsent) {
    stopToAsk(tx, task, permissionFor(action, 'check'));
    return;
  }
  moveTo(tx, task, 'checking');
  if (needsConsent && task.checkConsent === 'given') task.inFlight.push(action);
}

export function checked(tx: Transaction, task: Task, { verdict, changes }: EventOf<'checked'>): Receipt {
  log(tx, task, `check: ${verdict}`);
  task.inFlight = [];
  task.result = { verdict, changes };
  if (hasMoreToDo(task)) {
    requeue(tx, task);
  } else if (task.gatherInto && changes.files > 0) {
    moveTo(tx, task, 'gathering');
    queueMerge(tx, {
      team: task.team,
      task: task.id,
      title: task.title,
      commit: changes.commit,
      verdict,
      into: task.gatherInto,
    });
  } else {
    finishTask(tx, task);
  }
  return OK;
}

export function checkFailed(tx: Transaction, task: Task, { command, output }: EventOf<'check-failed'>): Receipt {
  log(tx, task, `check failed: ${command}`);
  task.inFlight = [];
  tell(tx, task, { kind: 'check-failed', command, output });
  if (sendBack(tx, task, 'check', output)) markMilestone(tx, task, { kind: 'check-failed', command });
  return OK;
}

/** Returns work to its member, or to the user once the member has had its tries. Says whether it was the member. */
export function sendBack(tx: Transaction, task: Task, cause: 'check' | 'conflict', detail: string): boolean {
  const hasTries = task.strikes.checks++ < LIMITS.checkRetries;
  if (hasTries) requeue(tx, task);
  else block(tx, task, cause, detail);
  return hasTries;
}
