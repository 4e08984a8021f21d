import { checkAction, confinementOfCheck, permissionFor } from '../decisions/permissions.ts';
import type { EventOf, Receipt } from '../events.ts';
import { LIMITS } from '../limits.ts';
import { queueMerge } from '../merges/queue.ts';
import { finishTask } from '../outcomes/announce.ts';
import { labelOf, markMilestone, publish } from '../posts/publish.ts';
import { hasMoreToDo } from '../runs/mail.ts';
import { IGNORED, log, OK, type Transaction, teamOf } from '../transaction.ts';
import type { Consent, Task } from './record.ts';
import { block, doubtClone, moveTo, requeue, startRun, stopAndAsk, tell } from './transitions.ts';

export function startCheck(tx: Transaction, task: Task, consent: Consent): void {
  const team = teamOf(tx, task);
  const action = checkAction(team);
  const needsConsent = team.check && confinementOfCheck(tx.state.bot.main.runtime, team, false) === 'forbidden';
  if (needsConsent && !consent) stopAndAsk(tx, task, permissionFor(action, 'check'));
  else moveTo(tx, task, { kind: 'checking', consent, inFlight: needsConsent && consent === 'given' ? [action] : [] });
}

export function applyVerdict(tx: Transaction, task: Task, { verdict, changes }: EventOf<'checked'>): Receipt {
  log(tx, task, `check: ${verdict}`);
  endCheck(task);
  task.result = { verdict, changes };
  if (hasMoreToDo(task)) {
    requeue(tx, task);
  } else if (task.git.mergeInto && changes.files > 0) {
    moveTo(tx, task, { kind: 'merging' });
    queueMerge(tx, {
      team: task.team,
      task: task.id,
      title: task.title,
      commit: changes.commit,
      verdict,
      into: task.git.mergeInto,
    });
  } else {
    finishTask(tx, task);
  }
  return OK;
}

export function returnFailedCheck(tx: Transaction, task: Task, { command, output }: EventOf<'check-failed'>): Receipt {
  log(tx, task, `check failed: ${command}`);
  endCheck(task);
  tell(tx, task, { kind: 'check-failed', command, output });
  if (sendBack(tx, task, 'check', output)) markMilestone(tx, task, { kind: 'check-failed', command });
  return OK;
}

/** Returns work to its member, or blocks the task once the member has had its tries. True if it went to the member. */
export function sendBack(tx: Transaction, task: Task, cause: 'check' | 'conflict', detail: string): boolean {
  const hasTries = task.retryCounts.checks++ < LIMITS.checkRetries;
  if (hasTries) requeue(tx, task);
  else block(tx, task, cause, detail);
  return hasTries;
}

export function finishPreparing(tx: Transaction, task: Task, { branch, conflicts }: EventOf<'prepared'>): Receipt {
  const { state, member } = task;
  if (state.kind !== 'preparing') return IGNORED;
  Object.assign(task.git, { branch, clone: 'ready', pull: [] });
  if (conflicts.length > 0) tell(tx, task, { kind: 'conflicts', files: conflicts });
  if (state.next === 'work' && member) startRun(tx, task, member);
  else requeue(tx, task, state.next, state.consent);
  return OK;
}

/** The check ran to its end, so it must not be reported as cut off. */
function endCheck({ state }: Task): void {
  if (state.kind === 'checking') state.inFlight = [];
}

export function blockOnFailure(tx: Transaction, task: Task, { detail }: EventOf<'job-failed'>): Receipt {
  doubtClone(task);
  block(tx, task, 'error', detail);
  return OK;
}

export function recordRelease(tx: Transaction, task: Task, { saved, kept }: EventOf<'released'>): Receipt {
  const team = teamOf(tx, task);
  task.git.clone = 'none';
  if (kept) publish(tx, team, { kind: 'clone-kept', task: labelOf(task), detail: kept }, { task });
  else if (saved && task.git.branch && task.state.kind === 'cancelled' && !team.closing) {
    markMilestone(tx, task, { kind: 'work-saved', branch: task.git.branch });
  }
  return OK;
}

export function askForHost(tx: Transaction, task: Task, { host }: EventOf<'host-needed'>): Receipt {
  const { state } = task;
  const isSetup = state.kind === 'preparing';
  const topic = permissionFor({ kind: 'host', host }, isSetup ? 'setup' : 'check');
  return stopAndAsk(tx, task, topic, { next: isSetup ? state.next : 'check' });
}
