import type { EventOf, Receipt } from '../events.ts';
import { labelOf, markMilestone, publish } from '../filter/posts.ts';
import { headline, named, within } from '../parse-input.ts';
import { openTasks } from '../queries.ts';
import type { Merge } from '../records/outcome.ts';
import type { Task } from '../records/task.ts';
import type { TaskReport } from '../records/team.ts';
import { find, keepNewest, log, OK, type Transaction, teamOf } from '../transaction.ts';
import { isWorthKeeping } from './mail.ts';
import { interruptMerge } from './merge-queue.ts';
import { moveTo, noStrikes, requeue } from './moves.ts';
import { asPredecessor, updateDependants } from './predecessors.ts';

const RECENT_TASKS = 15;
const GIST_LENGTH = 400;

export function reportOf({ number, title, member, report }: Task): TaskReport {
  return { number, title, member, summary: report?.summary ?? '' };
}

export function gistOf(task: Task): TaskReport {
  const report = reportOf(task);
  return { ...report, summary: headline(report.summary, GIST_LENGTH) };
}

export function endTask(tx: Transaction, task: Task, state: 'done' | 'cancelled'): void {
  const team = teamOf(tx, task);
  moveTo(tx, task, state);
  task.endedAt = tx.now;
  task.watch = undefined;
  task.grants = [];

  // What the user wrote stays for a retry, and a teammate's note follows the member; the rest has lapsed.
  const member = named(team.members, task.member ?? '');
  for (const message of task.inbox) if (member && message.body.kind === 'teammate') member.mail.push(message);
  task.inbox = task.inbox.filter(isWorthKeeping);

  if (state === 'done') team.doneCount++;
  const result = state === 'done' ? task.result : undefined;
  const unmerged = !!team.project && !!result?.changes.files;
  keepNewest(team.recent, { ...gistOf(task), state, verdict: result?.verdict, unmerged }, RECENT_TASKS);
  updateDependants(tx, task);
  log(tx, task, `task #${task.number} ${state}`);
  if (task.startedAt !== undefined) log(tx, task, 'standing by');
}

/** A merge that is already moving its branch takes milliseconds, and is let finish. */
export function isLanding(tx: Transaction, task: Task): boolean {
  return gatheringOf(tx, task)?.stage === 'landing';
}

export function cancelTask(tx: Transaction, task: Task): void {
  const merge = gatheringOf(tx, task);
  if (merge) {
    interruptMerge(tx, merge);
    delete tx.state.merges[merge.id];
  }
  tx.state.plans[task.plan ?? '']?.cancelled.push(task.number);
  endTask(tx, task, 'cancelled');
}

/** Takes a finished task up again, in its old conversation and on its old branch. */
export function reopen(tx: Transaction, task: Task): void {
  const team = teamOf(tx, task);
  within('openTasks', openTasks(tx.state, team.id).length + 1);
  if (task.state === 'done') team.doneCount--;
  team.recent = team.recent.filter(({ number }) => number !== task.number);
  const plan = tx.state.plans[task.plan ?? ''];
  if (plan) plan.cancelled = plan.cancelled.filter((number) => number !== task.number);

  if (task.member && !named(team.members, task.member)) handOver(task);
  if (task.startedAt === undefined) {
    task.after = task.after.map((entry) => {
      const predecessor = find(tx, 'tasks', entry.task);
      return predecessor ? asPredecessor(predecessor) : entry;
    });
  } else if (task.gatherInto && task.state === 'done') {
    task.pull = [task.gatherInto];
  }
  // Its release may be cut short, so whatever is left of the clone is checked before use.
  if (task.clone === 'ready') task.clone = 'unready';
  task.endedAt = undefined;
  task.strikes = noStrikes();
  requeue(tx, task);
  updateDependants(tx, task);
}

/** Leaves the task, and the work done so far, to whoever is free next. */
export function handOver(task: Task): void {
  task.member = undefined;
  task.session = undefined;
  task.grants = [];
}

export function released(tx: Transaction, task: Task, { saved, kept }: EventOf<'released'>): Receipt {
  const team = teamOf(tx, task);
  task.clone = 'none';
  if (kept) publish(tx, team, { kind: 'clone-kept', task: labelOf(task), detail: kept }, { task });
  else if (saved && task.branch && task.state === 'cancelled' && !team.closing) {
    markMilestone(tx, task, { kind: 'work-saved', branch: task.branch });
  }
  return OK;
}

function gatheringOf({ state }: Transaction, task: Task): Merge | undefined {
  return Object.values(state.merges).find((merge) => merge.task === task.id && !merge.outcome);
}
