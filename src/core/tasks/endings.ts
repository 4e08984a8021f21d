import { checkStatusOf } from '../checks/record.ts';
import { interruptMerge } from '../merges/queue.ts';
import type { Merge } from '../merges/record.ts';
import { endDiscarded } from '../outcomes/discarded.ts';
import { withdrawOutcomes } from '../outcomes/queries.ts';
import { headline, named, within } from '../parse-input.ts';
import { isFromUser } from '../runs/mail.ts';
import type { TaskReport } from '../teams/record.ts';
import { find, keepNewest, log, type Transaction, teamOf } from '../transaction.ts';
import { asPredecessor, updateDependants } from './predecessors.ts';
import { openTasks } from './queries.ts';
import type { Task } from './record.ts';
import { moveTo, requeue, resetLimits } from './transitions.ts';

const RECENT_TASKS = 15;
const SHORT_REPORT_LENGTH = 400;

export function reportOf({ number, title, member, report, result }: Task): TaskReport {
  const review = result?.isAccepted && result.review?.verdict === 'changes' ? result.review : undefined;
  const overruled = review && { by: review.by, findings: [...review.findings] };
  return { number, title, member, summary: report?.summary ?? '', overruled };
}

export function shortReportOf(task: Task): TaskReport {
  const report = reportOf(task);
  return { ...report, overruled: undefined, summary: headline(report.summary, SHORT_REPORT_LENGTH) };
}

export function endTask(tx: Transaction, task: Task, state: 'done' | 'cancelled'): void {
  const team = teamOf(tx, task);
  moveTo(tx, task, { kind: state, endedAt: tx.now });
  task.grants.actions = [];
  task.git.isResolving = undefined;

  // A teammate's note follows the member. What a reopened task would need to hear stays, and the rest is dropped.
  const member = named(team.members, task.member ?? '');
  for (const message of task.conversation.inbox)
    if (member && message.body.kind === 'teammate') member.mail.push(message);
  task.conversation.inbox = task.conversation.inbox.filter(
    (message) => isFromUser(message) || message.body.kind === 'jobs-cut-off',
  );

  if (state === 'done') team.doneCount++;
  const result = state === 'done' ? task.result : undefined;
  const unmerged = !!team.project && !!result?.changes.files;
  keepNewest(
    team.recent,
    { ...shortReportOf(task), state, check: result && checkStatusOf(result.verdict), unmerged },
    RECENT_TASKS,
  );
  updateDependants(tx, task);
  log(tx, task, `task #${task.number} ${state}`);
  if (task.startedAt !== undefined) log(tx, task, 'standing by');
}

/** A merge that is already moving its branch takes milliseconds, so it is not interrupted. */
export function isLanding(tx: Transaction, task: Task): boolean {
  return ownMergeOf(tx, task)?.stage === 'landing';
}

export function cancelTask(tx: Transaction, task: Task): void {
  const merge = ownMergeOf(tx, task);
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
  if (task.state.kind === 'done') team.doneCount--;
  team.recent = team.recent.filter(({ number }) => number !== task.number);
  const plan = tx.state.plans[task.plan ?? ''];
  if (plan) plan.cancelled = plan.cancelled.filter((number) => number !== task.number);

  if (task.member && !named(team.members, task.member)) handOver(task);
  withdrawOutcomes(
    tx,
    task.team,
    'replaced',
    (outcome) => outcome.task === task.id || (!!task.plan && outcome.plan === task.plan),
  );
  endDiscarded(tx, team, 'replaced', ({ tasks }) => tasks.includes(task.number));
  if (!task.hasRun) {
    task.after = task.after.map((entry) => {
      const predecessor = find(tx, 'tasks', entry.task);
      return predecessor ? asPredecessor(predecessor) : entry;
    });
  } else if (task.git.mergeInto && task.state.kind === 'done') {
    task.git.pull = [task.git.mergeInto];
  }
  task.git.pull = [...new Set([...task.git.pull, ...(task.git.copies ?? []).map(({ branch }) => branch)])];
  // The clone may be half removed by now, so it is prepared again before use.
  if (task.git.clone === 'ready') task.git.clone = 'unready';
  // The team's settings may have changed since it was checked.
  if (task.result) task.result.verdict = undefined;
  resetLimits(task);
  requeue(tx, task);
  updateDependants(tx, task);
}

/** Leaves the task, and the work done so far, to whoever is free next. */
export function handOver(task: Task): void {
  task.member = undefined;
  task.conversation.session = undefined;
  task.grants.actions = [];
}

function ownMergeOf({ state }: Transaction, task: Task): Merge | undefined {
  return Object.values(state.merges).find((merge) => merge.task === task.id && !merge.outcome);
}
