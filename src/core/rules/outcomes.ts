import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { markMilestone, publish } from '../filter/posts.ts';
import { headline } from '../parse-input.ts';
import { openTasks, teamFor } from '../queries.ts';
import type { Outcome } from '../records/outcome.ts';
import type { Plan } from '../records/plan.ts';
import type { Task } from '../records/task.ts';
import type { Team } from '../records/team.ts';
import { isFinished } from '../state.ts';
import { find, IGNORED, keepNewest, newId, OK, type Transaction, teamOf } from '../transaction.ts';
import { TITLE_LENGTH } from './assign.ts';
import { endTask, gistOf, reportOf } from './endings.ts';
import { mergeOutcome } from './merge-queue.ts';

type Result = NonNullable<Task['result']>;
type Facts = Omit<Outcome, 'id' | 'team' | 'summarised' | 'count' | 'cancelled' | 'artifacts'> & Partial<Outcome>;

const WRAP_UP_REPORTS = 20;

/** `gathered` is the shared branch as the task's work left it, if it went into one. */
export function finishTask(tx: Transaction, task: Task, gathered?: Result): void {
  const team = teamOf(tx, task);
  const plan = task.plan ? find(tx, 'plans', task.plan) : undefined;
  endTask(tx, task, 'done');
  if (plan) {
    plan.reports = [...plan.reports.filter(({ number }) => number !== task.number), reportOf(task)];
    const result = gathered ?? (plan.result ? undefined : task.result);
    if (result) plan.result = { ...result, task: task.id };
    if (plan.stage === 'running') {
      plan.artifacts.push(...(task.report?.artifacts ?? []));
      return;
    }
  }

  const own = teamFor(team, task);
  const work = plan && gathered ? workOfPlan(own, plan) : workOf(own, task.result, task.branch, task.includes);
  const { title, askedBy, usd, report } = task;
  const facts = { title, askedBy, usd, reports: [reportOf(task)], artifacts: report?.artifacts ?? [] };
  announce(tx, team, { kind: 'task', task: task.id, ...facts, ...work }, !!(plan && gathered));
  if (!team.implicit) joinWave(tx, team, task);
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
export function wrapUp(tx: Transaction, team: Team): void {
  const { wave } = team;
  if (!wave || isBusy(tx, team)) return;
  if (Object.values(tx.state.outcomes).some((outcome) => outcome.team === team.id && !outcome.summarised)) return;
  team.wave = undefined;
  if (wave.count > 1 && !team.closing) announce(tx, team, { kind: 'wrap-up', title: team.name, ...wave }, false);
}

export function summarised(tx: Transaction, event: EventOf<'summarised'>): Receipt {
  const outcome = tx.state.outcomes[event.outcome];
  if (!outcome || outcome.summarised) return IGNORED;
  outcome.summary = event.text;
  outcome.summarised = true;
  return OK;
}

export function digested(tx: Transaction, { task: id, covered, text }: EventOf<'digested'>): Receipt {
  const task = tx.state.tasks[id];
  if (!task || isFinished(task)) return IGNORED;
  task.notes = task.notes.filter((note) => !covered.includes(note));
  task.digestedAt = tx.now;
  if (text) markMilestone(tx, task, { kind: 'digest', text });
  return OK;
}

export function detailsTapped(tx: Transaction, event: EventOf<'details'>): Receipt {
  const outcome = find(tx, 'outcomes', event.outcome);
  const card = find(tx, 'posts', event.outcome);
  const task = outcome?.task ? find(tx, 'tasks', outcome.task) : undefined;
  if (!outcome || !card || !task) refuse({ code: 'stale-button' });

  const id = `${outcome.id}-r`;
  // The card stands in for the team, which may have been deleted since.
  const venue = tx.state.teams[outcome.team] ?? {
    guildId: card.guildId,
    channelId: card.channelId,
    language: card.language,
  };
  const post =
    find(tx, 'posts', id) ??
    publish(tx, venue, { kind: 'details', reports: outcome.reports }, { id, task, inThread: true });
  return { kind: 'details', channelId: post.message?.channelId ?? task.threadId ?? card.channelId };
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

function joinWave(tx: Transaction, team: Team, task: Task): void {
  if (!team.wave && !isBusy(tx, team)) return;
  team.wave ??= { count: 0, usd: 0, reports: [], askedBy: task.askedBy };
  const { wave } = team;
  if (wave.reports.some(({ number }) => number === task.number)) return;
  wave.count++;
  wave.usd += task.usd;
  keepNewest(wave.reports, gistOf(task), WRAP_UP_REPORTS);
}

function isBusy(tx: Transaction, team: Team): boolean {
  return openTasks(tx.state, team.id).some((task) => task.state !== 'blocked' && !task.plan);
}
