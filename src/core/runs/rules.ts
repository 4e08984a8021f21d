import type { EventOf, Receipt } from '../events.ts';
import { backOff, DELAYS, LIMITS } from '../limits.ts';
import { headline, readText } from '../parse-input.ts';
import { markMilestone } from '../posts/publish.ts';
import { cancelTask, shortReportOf } from '../tasks/endings.ts';
import { runOf, STEP_LENGTH } from '../tasks/queries.ts';
import { isFinished, type Task } from '../tasks/record.ts';
import { block, doubtClone, moveTo, requeue, stopAndAsk, stopProcesses, suspend, tell } from '../tasks/transitions.ts';
import { IGNORED, keepNewest, log, OK, type Rules, type Transaction, teamOf } from '../transaction.ts';
import type { Signature } from '../values.ts';
import { endExecution, startExecution } from './executions.ts';
import { hasUnread } from './mail.ts';
import type { RunEvent } from './record.ts';

const JOBS_LISTED = 50;
const PATHS_KEPT = 200;
const NOTES = 20;
const NOTE_LENGTH = 300;

export const RUN_RULES: Rules<Exclude<RunEvent, Signature>> = {
  'jobs-changed': recordJobs,
  'execution-starting': startExecution,
  'execution-ended': endExecution,
  digested: recordDigest,
};

export function recordSession(_tx: Transaction, task: Task, { session }: EventOf<'opened'>): Receipt {
  task.conversation.session = session;
  return OK;
}

export function recordStep(_tx: Transaction, task: Task, { step }: EventOf<'stepped'>): Receipt {
  const run = runOf(task);
  if (run) run.step = step;
  return OK;
}

export function takeReport(tx: Transaction, task: Task, { status, artifacts, ...event }: EventOf<'reported'>): Receipt {
  const summary = readText(event.summary, 'reportLength');
  if (status !== 'progress' && hasUnread(task) && !teamOf(tx, task).closing) return { kind: 'unread' };
  log(tx, task, `report (${status}): ${summary}`);

  if (status === 'progress') {
    task.progress.latest = headline(summary, NOTE_LENGTH);
    keepNewest(task.progress.notes, task.progress.latest, NOTES);
    return OK;
  }
  task.report = { summary, artifacts, commitMessage: event.commitMessage };
  for (const list of ['artifacts', 'insisted'] as const) {
    task.git[list] = [...new Set([...task.git[list], ...(event.paths?.[list] ?? [])])].slice(-PATHS_KEPT);
  }
  task.retryCounts.silences = 0;
  task.grants.actions = [];
  if (endIfClosing(tx, task)) return OK;
  if (status !== 'done') block(tx, task, status, summary, artifacts);
  else if (task.planFirst) stopAndAsk(tx, task, { kind: 'plan-first', plan: summary });
  else requeue(tx, task, 'check');
  return OK;
}

export function takePlan(tx: Transaction, task: Task, event: EventOf<'plan-proposed'>): Receipt {
  return takeReport(tx, task, { ...event, type: 'reported', status: 'done', summary: event.plan, artifacts: [] });
}

export function handleSilence(tx: Transaction, task: Task, { lastWords }: EventOf<'stopped'>): Receipt {
  // An unread message will start another turn, in which the member may still report.
  if (task.conversation.inbox.length > 0) return OK;
  if (teamOf(tx, task).closing) task.report = { summary: lastWords, artifacts: [] };
  if (endIfClosing(tx, task)) return OK;
  if (task.retryCounts.silences++ > 0) block(tx, task, 'silent', lastWords);
  else tell(tx, task, { kind: 'remind' });
  return OK;
}

export function recoverFromCrash(tx: Transaction, task: Task, { detail }: { detail: string }): Receipt {
  log(tx, task, `error: ${detail}`);
  doubtClone(task);
  if (task.retryCounts.crashes >= LIMITS.crashes) {
    block(tx, task, 'crashed', detail);
    return OK;
  }
  const delay = backOff(++task.retryCounts.crashes, { first: DELAYS.firstCrashRetry, factor: 4 });
  moveTo(tx, task, { kind: 'queued', next: 'work', notBefore: tx.now + delay });
  markMilestone(tx, task, { kind: 'resumed', after: 'crash' });
  return OK;
}

export function restartConversation(tx: Transaction, task: Task): Receipt {
  log(tx, task, 'the conversation is gone; starting again from the brief');
  task.conversation.session = undefined;
  requeue(tx, task);
  return OK;
}

/** One refusal may be chance. After a second, the conversation is the likely cause, so a retry starts from the brief. */
export function handleRefusal(tx: Transaction, task: Task, { detail }: EventOf<'conversation-refused'>): Receipt {
  if (task.conversation.wasRefused) task.conversation.session = undefined;
  task.conversation.wasRefused = !task.conversation.wasRefused;
  block(tx, task, 'error', detail);
  return OK;
}

export function endHeldRun(tx: Transaction, task: Task): Receipt {
  suspend(tx, task);
  return OK;
}

/** While its team is being deleted, a member's last word ends its task. The work is saved as for any cancelled task. */
function endIfClosing(tx: Transaction, task: Task): boolean {
  const { closing } = teamOf(tx, task);
  if (!closing) return false;
  closing.lastWords.push(shortReportOf(task));
  cancelTask(tx, task);
  return true;
}

export function recordDigest(tx: Transaction, { task: id, covered, text }: EventOf<'digested'>): Receipt {
  const task = tx.state.tasks[id];
  if (!task || isFinished(task)) return IGNORED;
  task.progress.notes = task.progress.notes.filter((note) => !covered.includes(note));
  task.progress.digestedAt = tx.now;
  if (text) markMilestone(tx, task, { kind: 'digest', text });
  return OK;
}

function recordJobs(tx: Transaction, { task: id, generation, jobs, isLost }: EventOf<'jobs-changed'>): Receipt {
  const task = tx.state.tasks[id];
  if (task?.sandbox.generation !== generation) return IGNORED;
  if (isLost) stopProcesses(tx, task);
  else task.sandbox.jobs = jobs.slice(0, JOBS_LISTED).map((command) => headline(command, STEP_LENGTH));
  return OK;
}
