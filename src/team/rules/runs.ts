import type { EventOf, Receipt } from '../events.ts';
import { markMilestone } from '../filter/posts.ts';
import { DELAYS, LIMITS } from '../limits.ts';
import type { Task } from '../records/task.ts';
import { keepNewest, log, OK, type Turn, teamOf } from '../turn.ts';
import { headline, readText } from '../typed.ts';
import { cancelTask, gistOf } from './endings.ts';
import { hasUnread } from './mail.ts';
import { block, moveTo, requeue, stopToAsk, suspend, tell } from './moves.ts';

const NOTES = 20;
const NOTE_LENGTH = 300;

export function prepared(turn: Turn, task: Task, { branch, conflicts }: EventOf<'prepared'>): Receipt {
  task.branch = branch;
  task.clone = 'ready';
  task.pull = [];
  if (conflicts.length > 0) tell(turn, task, { kind: 'conflicts', files: conflicts });
  if (task.next === 'check') requeue(turn, task, 'check');
  else moveTo(turn, task, 'working');
  return OK;
}

export function opened(_turn: Turn, task: Task, { session }: EventOf<'opened'>): Receipt {
  task.session = session;
  return OK;
}

export function stepped(_turn: Turn, task: Task, { step }: EventOf<'stepped'>): Receipt {
  task.step = step;
  return OK;
}

export function reported(turn: Turn, task: Task, { status, artifacts, ...event }: EventOf<'reported'>): Receipt {
  const summary = readText(event.summary, 'reportLength');
  if (status !== 'progress' && hasUnread(task) && !teamOf(turn, task).closing) return { kind: 'unread' };
  log(turn, task, `report (${status}): ${summary}`);

  if (status === 'progress') {
    task.progress = headline(summary, NOTE_LENGTH);
    keepNewest(task.notes, task.progress, NOTES);
    return OK;
  }
  task.report = { summary, artifacts };
  task.strikes.silences = 0;
  if (wrappedUp(turn, task)) return OK;
  if (status !== 'done') block(turn, task, status, summary, artifacts);
  else if (task.planFirst) stopToAsk(turn, task, { kind: 'plan-first', plan: summary });
  else requeue(turn, task, 'check');
  return OK;
}

export function planProposed(turn: Turn, task: Task, event: EventOf<'plan-proposed'>): Receipt {
  return reported(turn, task, { ...event, type: 'reported', status: 'done', summary: event.plan, artifacts: [] });
}

export function stopped(turn: Turn, task: Task, { lastWords }: EventOf<'stopped'>): Receipt {
  // What is on its way to the member starts another turn.
  if (task.inbox.length > 0) return OK;
  if (teamOf(turn, task).closing) task.report = { summary: lastWords, artifacts: [] };
  if (wrappedUp(turn, task)) return OK;
  if (task.strikes.silences++ > 0) block(turn, task, 'silent', lastWords);
  else tell(turn, task, { kind: 'remind' });
  return OK;
}

export function crashed(turn: Turn, task: Task, { detail }: { detail: string }): Receipt {
  log(turn, task, `error: ${detail}`);
  task.clone = 'unready';
  if (task.strikes.crashes >= LIMITS.crashes) {
    block(turn, task, 'crashed', detail);
    return OK;
  }
  requeue(turn, task);
  task.notBefore = turn.now + DELAYS.firstCrashRetry * 4 ** task.strikes.crashes++;
  markMilestone(turn, task, { kind: 'resumed', after: 'crash' });
  return OK;
}

export function conversationLost(turn: Turn, task: Task): Receipt {
  log(turn, task, 'the conversation is gone; starting again from the brief');
  task.session = undefined;
  requeue(turn, task);
  return OK;
}

/** The first refusal may pass. After a second, a retry starts from the brief, since the conversation is the likely cause. */
export function conversationRefused(turn: Turn, task: Task, { detail }: EventOf<'conversation-refused'>): Receipt {
  if (task.wasRefused) task.session = undefined;
  task.wasRefused = !task.wasRefused;
  block(turn, task, 'error', detail);
  return OK;
}

export function park(turn: Turn, task: Task): Receipt {
  suspend(turn, task);
  return OK;
}

export function jobFailed(turn: Turn, task: Task, { detail }: EventOf<'job-failed'>): Receipt {
  task.clone = 'unready';
  block(turn, task, 'error', detail);
  return OK;
}

/** While its team is being deleted, a member's last word ends its task. The work is saved as for any cancelled task. */
function wrappedUp(turn: Turn, task: Task): boolean {
  const { closing } = teamOf(turn, task);
  if (!closing) return false;
  closing.lastWords.push(gistOf(task));
  cancelTask(turn, task);
  return true;
}
