import type { EventOf, Receipt } from '../events.ts';
import { markMilestone } from '../filter/posts.ts';
import { LIMITS } from '../limits.ts';
import type { Task } from '../records/task.ts';
import { log, OK, type Turn, teamOf } from '../turn.ts';
import { hasMoreToDo } from './mail.ts';
import { queueMerge } from './merge-queue.ts';
import { block, moveTo, requeue, stopToAsk, tell } from './moves.ts';
import { finishTask } from './outcomes.ts';
import { checkAction, confinementOf, isStanding, permissionFor } from './permissions.ts';

export function startCheck(turn: Turn, task: Task): void {
  const team = teamOf(turn, task);
  const action = checkAction(team);
  const needsConsent =
    team.check && confinementOf(turn.state.bot.main.host, team, isStanding(team, action)) === 'forbidden';
  if (needsConsent && !task.checkConsent) {
    stopToAsk(turn, task, permissionFor(action, 'check'));
    return;
  }
  moveTo(turn, task, 'checking');
  if (needsConsent && task.checkConsent === 'given') task.inFlight.push(action);
}

export function checked(turn: Turn, task: Task, { verdict, changes }: EventOf<'checked'>): Receipt {
  log(turn, task, `check: ${verdict}`);
  task.inFlight = [];
  task.result = { verdict, changes };
  if (hasMoreToDo(task)) {
    requeue(turn, task);
  } else if (task.gatherInto && changes.files > 0) {
    moveTo(turn, task, 'gathering');
    queueMerge(turn, {
      team: task.team,
      task: task.id,
      title: task.title,
      commit: changes.commit,
      verdict,
      into: task.gatherInto,
    });
  } else {
    finishTask(turn, task);
  }
  return OK;
}

export function checkFailed(turn: Turn, task: Task, { command, output }: EventOf<'check-failed'>): Receipt {
  log(turn, task, `check failed: ${command}`);
  task.inFlight = [];
  tell(turn, task, { kind: 'check-failed', command, output });
  if (sendBack(turn, task, 'check', output)) markMilestone(turn, task, { kind: 'check-failed', command });
  return OK;
}

/** Returns work to its member, or to the user once the member has had its tries. Says whether it was the member. */
export function sendBack(turn: Turn, task: Task, cause: 'check' | 'conflict', detail: string): boolean {
  const hasTries = task.strikes.checks++ < LIMITS.checkRetries;
  if (hasTries) requeue(turn, task);
  else block(turn, task, cause, detail);
  return hasTries;
}
