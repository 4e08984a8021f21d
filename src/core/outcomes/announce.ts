import { verdictOn } from '../checks/record.ts';
import { mergeOutcome } from '../merges/queue.ts';
import type { Candidate } from '../merges/record.ts';
import { headline } from '../parse-input.ts';
import type { Plan } from '../plans/record.ts';
import { bindToPullRequest } from '../pull-requests/results.ts';
import { TITLE_LENGTH, titleOf } from '../tasks/assign.ts';
import { endTask, reportOf, shortReportOf } from '../tasks/endings.ts';
import { isStuck, openTasks, teamFor } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { LEFTOVERS_LISTED, type Result } from '../tasks/result.ts';
import { moveTo } from '../tasks/transitions.ts';
import type { Team } from '../teams/record.ts';
import { asStored, find, keepNewest, newId, type Transaction, teamOf } from '../transaction.ts';
import type { StoredFile } from '../values.ts';
import { noteDiscarded } from './discarded.ts';
import type { Flag } from './flags.ts';
import type { Outcome } from './record.ts';

type Facts = Pick<Outcome, 'kind' | 'title' | 'askedBy' | 'usd' | 'reports'> & Partial<Outcome>;

const BATCH_REPORTS = 20;

/** `merged` is the shared branch as the task's work left it, if it went into one. */
export function finishTask(tx: Transaction, task: Task, merged?: Candidate): void {
  const team = teamOf(tx, task);
  const plan = task.plan ? find(tx, 'plans', task.plan) : undefined;
  endTask(tx, task, 'done');
  if (plan && task.result) addToPlan(plan, task, task.result, merged);
  // Work that was accepted into the bot's own repository has had its card.
  if (plan ? plan.stage === 'running' : task.result?.isAccepted) return;
  const own = teamFor(team, task);
  const work = plan && merged ? workOfPlan(own, plan) : workOf(own, task.result, task.git.branch, task.git.includes);
  const outcome = announce(tx, team, { ...factsOf(task), ...work });
  // A fix for a pull request has had its own review, and the plan as a whole had one before.
  if (plan && merged && !task.git.onto) reviewPlan(tx, team, plan, outcome);
  bindToPullRequest(tx, outcome, task);
  if (!team.implicit && !task.isScheduled && !outcome.isQuiet) joinBatch(tx, team, task);
}

/** Puts work that still fails its check to the user. The task stays open, so whatever depends on it waits. */
export function announceFailure(tx: Transaction, task: Task): void {
  const team = teamFor(teamOf(tx, task), task);
  const { branch, includes, mergeInto } = task.git;
  const { work, ...found } = workOf(team, task.result, branch, includes);
  const target = work && mergeInto ? ({ ...work, base: mergeInto, isOwnBase: true } as const) : work;
  const outcome = announce(tx, team, { ...factsOf(task), ...found, work: target });
  bindToPullRequest(tx, outcome, task);
  moveTo(tx, task, { kind: 'failing', outcome: outcome.id });
}

function addToPlan(plan: Plan, task: Task, own: Result, merged: Candidate | undefined): void {
  const before = plan.result;
  plan.reports = [...plan.reports.filter(({ number }) => number !== task.number), reportOf(task)];
  const { changes, verdict } = merged ?? before ?? own;
  plan.result = {
    task: merged || !before ? task.id : before.task,
    changes,
    verdict,
    flags: joinFlags([...(before?.flags ?? []), ...own.flags]),
    leftovers: [...(before?.leftovers ?? []), ...own.leftovers].slice(0, LEFTOVERS_LISTED),
    unsigned: merged?.unsigned ?? own.unsigned ?? before?.unsigned,
    isAccepted: own.isAccepted ?? before?.isAccepted,
  };
  if (plan.stage === 'running') plan.artifacts.push(...(task.report?.artifacts ?? []));
}

/** A task's work holds its predecessors', so the same item may come from several. */
function joinFlags(flags: Flag[]): Flag[] {
  return [...Map.groupBy(flags, ({ kind }) => kind)].map(([kind, alike]) => {
    const items = [...new Set(alike.flatMap((each) => each.items))];
    return { kind, items: items.slice(0, 10), count: Math.max(items.length, ...alike.map(({ count }) => count)) };
  });
}

function factsOf(task: Task): Facts {
  const { id, title, askedBy, usd, report, conversation } = task;
  const endedJobs = conversation.inbox.flatMap(({ body }) => (body.kind === 'jobs-cut-off' ? [...body.commands] : []));
  return {
    kind: 'task',
    task: id,
    title,
    askedBy,
    usd,
    endedJobs,
    fixes: issuesIn(task.files),
    machine: task.machine,
    isScheduled: task.isScheduled,
    wip: task.git.snapshots && [...task.git.snapshots],
    reports: [reportOf(task)],
    artifacts: report?.artifacts ?? [],
  };
}

function issuesIn(files: StoredFile[]): string[] {
  return files.flatMap(({ link }) => (link?.isOpenIssue ? `${link.repository}#${link.number}` : []));
}

/** A plan's tasks report as one, when the last of them has ended. */
export function concludePlan(tx: Transaction, plan: Plan): void {
  if (plan.stage !== 'running' || openTasks(tx.state, plan.team).some((task) => task.plan === plan.id)) return;
  const team = teamOf(tx, plan);
  plan.stage = 'finished';
  if (!plan.result || team.closing) return;

  const { askedBy, usd, cancelled, artifacts } = plan;
  const reports = [...plan.reports].sort((a, b) => a.number - b.number);
  const facts = { askedBy, usd, cancelled, reports, artifacts, fixes: issuesIn(plan.files) };
  const title = headline(titleOf(plan.goal, plan.files), TITLE_LENGTH);
  reviewPlan(
    tx,
    team,
    plan,
    announce(tx, team, { kind: 'plan', task: plan.result.task, title, ...facts, ...workOfPlan(team, plan) }),
  );
}

/** After the last outcome of tasks that overlapped, one summary across them. */
export function announceBatch(tx: Transaction, team: Team): void {
  const { batch } = team;
  if (!batch || isBusy(tx, team)) return;
  if (Object.values(tx.state.outcomes).some((outcome) => outcome.team === team.id && !outcome.summarised)) return;
  team.batch = undefined;
  const stuck = openTasks(tx.state, team.id)
    .filter(isStuck)
    .map(({ number }) => number);
  if (batch.count > 1 && !team.closing) announce(tx, team, { kind: 'batch', title: team.name, ...batch, stuck });
}

function announce(tx: Transaction, team: Team, facts: Facts): Outcome {
  const id = newId(tx, 'o');
  const outcome: Outcome = {
    id,
    team: team.id,
    summarised: false,
    count: facts.reports.length,
    cancelled: [],
    artifacts: [],
    flags: [],
    leftovers: [],
    ...facts,
  };
  const task = facts.kind === 'task' ? tx.state.tasks[facts.task ?? ''] : undefined;
  if (task && outcome.work) {
    if (task.shownCommit !== outcome.work.commit) outcome.work.previous = task.shownCommit;
    task.shownCommit = outcome.work.commit;
  }
  noteDiscarded(team, outcome);
  tx.state.outcomes[id] = outcome;
  return outcome;
}

/** Parts that are each right can still miss the goal together. */
function reviewPlan(tx: Transaction, team: Team, { goal, files }: Plan, outcome: Outcome): void {
  const { reviewer } = team;
  if (reviewer && outcome.work && !outcome.verdict?.failure)
    outcome.reviewDue = asStored({ reviewer, asked: [goal], files });
  else mergeIfOwn(tx, team, outcome);
}

/** In the bot's own repository, a plan's work accumulates without a tap. */
export function mergeIfOwn(tx: Transaction, team: Team, outcome: Outcome): void {
  if (!outcome.work || team.project || outcome.withdrawn || outcome.review?.verdict === 'changes') return;
  if (outcome.verdict?.failure && !outcome.isAccepted) return;
  // The merge runs the check if one is due.
  outcome.recheck &&= 'changed';
  mergeOutcome(tx, outcome, outcome.askedBy);
}

function workOfPlan(team: Team, plan: Plan): Partial<Outcome> {
  const numbers = plan.reports.map(({ number }) => number);
  const found = workOf(team, plan.result, plan.branch, numbers);
  // The check may have changed since the last task was merged, or that task was merged although it fails.
  return { ...found, plan: plan.id, recheck: found.work && team.check && !found.verdict ? 'due' : undefined };
}

function workOf(team: Team, result: Result | undefined, branch: string | undefined, tasks: number[]): Partial<Outcome> {
  if (!result) return {};
  const { changes, verdict, baseVerdict, review, flags, leftovers, unsigned, isAccepted } = asStored(result);
  const found = {
    verdict: verdictOn(changes.commit, team, verdict),
    baseVerdict,
    review,
    flags,
    leftovers,
    unsigned,
    isAccepted,
  };
  if (!branch || changes.files === 0) return found;
  const where = { project: team.project?.path, base: team.base, branch };
  const isMerged = (number: number): boolean =>
    team.recent.some((ended) => ended.number === number && ended.state === 'done' && !ended.unmerged);
  const unmerged = team.project ? tasks.filter((number) => !isMerged(number)) : tasks;
  return {
    ...found,
    work: { ...changes, ...where, tasks: (unmerged.length > 0 ? unmerged : tasks).toSorted((a, b) => a - b) },
  };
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
  return openTasks(tx.state, team.id).some((task) => !isStuck(task) && !task.plan);
}
