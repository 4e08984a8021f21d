import type { EventOf, Receipt } from '../events.ts';
import { markMilestone } from '../filter/posts.ts';
import { DELAYS, LIMITS } from '../limits.ts';
import { headline, readText } from '../parse-input.ts';
import type { Task } from '../records/task.ts';
import { keepNewest, log, OK, type Transaction, teamOf } from '../transaction.ts';
import { cancelTask, gistOf } from './endings.ts';
import { hasUnread } from './mail.ts';
import { block, moveTo, requeue, stopToAsk, suspend, tell } from './moves.ts';

const NOTES = 20;
const NOTE_LENGTH = 300;

export function prepared(tx: Transaction, task: Task, { branch, conflicts }: EventOf<'prepared'>): Receipt {
  task.branch = branch;
  task.clone = 'ready';
  task.pull = [];
  if (conflicts.length > 0) tell(tx, task, { kind: 'conflicts', files: conflicts });
  if (task.next === 'check') requeue(tx, task, 'check');
  else moveTo(tx, task, 'working');
  return OK;
}

export function opened(_turn: Transaction, task: Task, { session }: EventOf<'opened'>): Receipt {
  task.session = session;
  return OK;
}

export function stepped(_turn: Transaction, task: Task, { step }: EventOf<'stepped'>): Receipt {
  task.step = step;
  return OK;
}

export function reported(tx: Transaction, task: Task, { status, artifacts, ...event }: EventOf<'reported'>): Receipt {
  const summary = readText(event.summary, 'reportLength');
  if (status !== 'progress' && hasUnread(task) && !teamOf(tx, task).closing) return { kind: 'unread' };
  log(tx, task, `report (${status}): ${summary}`);

  if (status === 'progress') {
    task.progress = headline(summary, NOTE_LENGTH);
    keepNewest(task.notes, task.progress, NOTES);
    return OK;
  }
  task.report = { summary, artifacts };
  task.strikes.silences = 0;
  if (wrappedUp(tx, task)) return OK;
  if (status !== 'done') block(tx, task, status, summary, artifacts);
  else if (task.planFirst) stopToAsk(tx, task, { kind: 'plan-first', plan: summary });
  else requeue(tx, task, 'check');
  return OK;
}

export function planProposed(tx: Transaction, task: Task, event: EventOf<'plan-proposed'>): Receipt {
  return reported(tx, task, { ...event, type: 'reported', status: 'done', summary: event.plan, artifacts: [] });
}

export function stopped(tx: Transaction, task: Task, { lastWords }: EventOf<'stopped'>): Receipt {
  // What is on its way to the member starts another turn.
  if (task.inbox.length > 0) return OK;
  if (teamOf(tx, task).closing) task.report = { summary: lastWords, artifacts: [] };
  if (wrappedUp(tx, task)) return OK;
  if (task.strikes.silences++ > 0) block(tx, task, 'silent', lastWords);
  else tell(tx, task, { kind: 'remind' });
  return OK;
}

export function crashed(tx: Transaction, task: Task, { detail }: { detail: string }): Receipt {
  log(tx, task, `error: ${detail}`);
  task.clone = 'unready';
  if (task.strikes.crashes >= LIMITS.crashes) {
    block(tx, task, 'crashed', detail);
    return OK;
  }
  requeue(tx, task);
  task.notBefore = tx.now + DELAYS.firstCrashRetry * 4 ** task.strikes.crashes++;
  markMilestone(tx, task, { kind: 'resumed', after: 'crash' });
  return OK;
}

export function conversationLost(tx: Transaction, task: Task): Receipt {
  log(tx, task, 'the conversation is gone; starting again from the brief');
  task.session = undefined;
  requeue(tx, task);
  return OK;
}

/** The first refusal may pass. After a second, a retry starts from the brief, since the conversation is the likely cause. */
export function conversationUserError(
  tx: Transaction,
  task: Task,
  { detail }: EventOf<'conversation-refused'>,
): Receipt {
  if (task.wasRefused) task.session = undefined;
  task.wasRefused = !task.wasRefused;
  block(tx, task, 'error', detail);
  return OK;
}

export function park(tx: Transaction, task: Task): Receipt {
  suspend(tx, task);
  return OK;
}

export function jobFailed(tx: Transaction, task: Task, { detail }: EventOf<'job-failed'>): Receipt {
  task.clone = 'unready';
  block(tx, task, 'error', detail);
  return OK;
}

/** While its team is being deleted, a member's last word ends its task. The work is saved as for any cancelled task. */
function wrappedUp(tx: Transaction, task: Task): boolean {
  const { closing } = teamOf(tx, task);
  if (!closing) return false;
  closing.lastWords.push(gistOf(task));
  cancelTask(tx, task);
  return true;
}
