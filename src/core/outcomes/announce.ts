import { mergeOutcome } from '../merges/queue.ts';
import { headline } from '../parse-input.ts';
import type { Plan } from '../plans/record.ts';
import { TITLE_LENGTH } from '../tasks/assign.ts';
import { endTask, reportOf, shortReportOf } from '../tasks/endings.ts';
import { openTasks, teamFor } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import type { Team } from '../teams/record.ts';
import { find, keepNewest, newId, type Transaction, teamOf } from '../transaction.ts';
import type { Outcome } from './record.ts';

type Result = NonNullable<Task['result']>;
type Facts = Omit<Outcome, 'id' | 'team' | 'summarised' | 'count' | 'cancelled' | 'artifacts'> & Partial<Outcome>;

const BATCH_REPORTS = 20;

/** `merged` is the shared branch as the task's work left it, if it went into one. */
export function finishTask(tx: Transaction, task: Task, merged?: Result): void {
  const team = teamOf(tx, task);
  const plan = task.plan ? find(tx, 'plans', task.plan) : undefined;
  endTask(tx, task, 'done');
  if (plan) {
    plan.reports = [...plan.reports.filter(({ number }) => number !== task.number), reportOf(task)];
    const result = merged ?? (plan.result ? undefined : task.result);
    if (result) plan.result = { ...result, task: task.id };
    if (plan.stage === 'running') {
      plan.artifacts.push(...(task.report?.artifacts ?? []));
      return;
    }
  }

  const own = teamFor(team, task);
  const work = plan && merged ? workOfPlan(own, plan) : workOf(own, task.result, task.git.branch, task.git.includes);
  const { title, askedBy, usd, report } = task;
  const facts = { title, askedBy, usd, reports: [reportOf(task)], artifacts: report?.artifacts ?? [] };
  announce(tx, team, { kind: 'task', task: task.id, ...facts, ...work }, !!(plan && merged));
  if (!team.implicit) joinBatch(tx, team, task);
}

/** A plan's tasks report as one, when the last of them has ended. */
export function concludePlan(tx: Transaction, plan: Plan): void {
  if (plan.stage !== 'running' || openTasks(tx.state, plan.team).some((task) => task.plan === plan.id)) return;
  const team = teamOf(tx, plan);
  plan.stage = 'finished';
  if (!plan.result || team.closing) return;

  const { askedBy, usd, cancelled, artifacts } = plan;
  const reports = [...plan.reports].sort((a, b) => a.number - b.number);
  const facts = { askedBy, usd, cancelled, reports, artifacts };
  const title = headline(plan.goal, TITLE_LENGTH);
  announce(tx, team, { kind: 'plan', task: plan.result.task, title, ...facts, ...workOfPlan(team, plan) }, true);
}

/** After the last outcome of tasks that overlapped, one summary across them. */
export function announceBatch(tx: Transaction, team: Team): void {
  const { batch } = team;
  if (!batch || isBusy(tx, team)) return;
  if (Object.values(tx.state.outcomes).some((outcome) => outcome.team === team.id && !outcome.summarised)) return;
  team.batch = undefined;
  if (batch.count > 1 && !team.closing) announce(tx, team, { kind: 'batch', title: team.name, ...batch }, false);
}

function announce(tx: Transaction, team: Team, facts: Facts, isOnPlanBranch: boolean): void {
  const id = newId(tx, 'o');
  const outcome: Outcome = {
    id,
    team: team.id,
    summarised: false,
    count: facts.reports.length,
    cancelled: [],
    artifacts: [],
    ...facts,
  };
  tx.state.outcomes[id] = outcome;
  // In the bot's own repository, finished work accumulates without a tap.
  if (isOnPlanBranch && outcome.work && !team.project) mergeOutcome(tx, outcome, outcome.askedBy);
}

function workOfPlan(team: Team, plan: Plan): Pick<Outcome, 'check' | 'work'> {
  const numbers = plan.reports.map(({ number }) => number);
  return workOf(team, plan.result, plan.branch, numbers);
}

function workOf(
  team: Team,
  result: Result | undefined,
  branch: string | undefined,
  tasks: number[],
): Pick<Outcome, 'check' | 'work'> {
  const check = { verdict: result?.verdict ?? 'unchecked', command: team.check };
  if (!branch || !result?.changes.files) return { check };
  const where = { project: team.project?.path, base: team.base, branch };
  return { check, work: { ...result.changes, ...where, tasks: [...tasks].sort((a, b) => a - b) } };
}

function joinBatch(tx: Transaction, team: Team, task: Task): void {
  if (!team.batch && !isBusy(tx, team)) return;
  team.batch ??= { count: 0, usd: 0, reports: [], askedBy: task.askedBy };
  const { batch } = team;
  if (batch.reports.some(({ number }) => number === task.number)) return;
  batch.count++;
  batch.usd += task.usd;
  keepNewest(batch.reports, shortReportOf(task), BATCH_REPORTS);
}

function isBusy(tx: Transaction, team: Team): boolean {
  return openTasks(tx.state, team.id).some((task) => task.state.kind !== 'blocked' && !task.plan);
}
