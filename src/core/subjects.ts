// The list of subjects. Each has a folder with its record and events, its rules and its jobs, and is plugged in here.

import { backoffJobs, reviewBackoff } from './bot/api-backoff.ts';
import { reviewModelLimits } from './bot/model-limits.ts';
import { BOT_RULES } from './bot/rules.ts';
import { budgetJobs } from './budget/jobs.ts';
import { BUDGET_RULES, enforceBudget, startDay } from './budget/rules.ts';
import { CHECK_FAILURES, type CheckJob, checkJobs } from './checks/jobs.ts';
import { CHECK_RULES } from './checks/rules.ts';
import { DECISION_FAILURES, type DecisionJob, decisionJobs } from './decisions/jobs.ts';
import { refreshDecisionCards } from './decisions/lifecycle.ts';
import { reviewDecisions } from './decisions/review.ts';
import { DECISION_RULES } from './decisions/rules.ts';
import type { Event, Receipt } from './events.ts';
import { inboxJobs } from './inbox/jobs.ts';
import { noteActivity } from './inbox/notify.ts';
import { INBOX_RULES, refreshSummaries } from './inbox/rules.ts';
import type { Failures, Timer } from './jobs.ts';
import { canRun, machineJobs } from './machines/jobs.ts';
import { MACHINE_RULES, reviewMachines } from './machines/rules.ts';
import { MERGE_FAILURES, type MergeJob, mergeJobs } from './merges/jobs.ts';
import { startMerges } from './merges/queue.ts';
import { MERGE_RULES } from './merges/rules.ts';
import { announceBatch, concludePlan } from './outcomes/announce.ts';
import { OUTCOME_FAILURES, type OutcomeJob, outcomeJobs } from './outcomes/jobs.ts';
import { OUTCOME_RULES, refreshOutcomeCards } from './outcomes/rules.ts';
import { PLAN_FAILURES, type PlanJob, planJobs } from './plans/jobs.ts';
import { PLAN_RULES } from './plans/rules.ts';
import { type PostJob, postJobs } from './posts/jobs.ts';
import { advanceCursor, POST_RULES } from './posts/rules.ts';
import type { PullRequestJob } from './pull-requests/jobs.ts';
import { PULL_REQUEST_FAILURES, pullRequestJobs } from './pull-requests/jobs.ts';
import { PULL_REQUEST_RULES, reviewPullRequests } from './pull-requests/rules.ts';
import type { ReviewJob } from './reviews/jobs.ts';
import { REVIEW_FAILURES, reviewJobs } from './reviews/jobs.ts';
import { dropNeedlessReviews, REVIEW_RULES } from './reviews/rules.ts';
import { RUN_FAILURES, type RunJob, runJobs } from './runs/jobs.ts';
import { RUN_RULES } from './runs/rules.ts';
import type { ScheduleJob } from './schedules/jobs.ts';
import { SCHEDULE_FAILURES, scheduleJobs } from './schedules/jobs.ts';
import { SCHEDULE_RULES } from './schedules/rules.ts';
import type { State } from './state.ts';
import { TALK_FAILURES, type TalkJob, talkJobs } from './talks/jobs.ts';
import { TALK_RULES } from './talks/rules.ts';
import { refreshTaskCards } from './tasks/card.ts';
import { TASK_FAILURES, type TaskJob, taskJobs } from './tasks/jobs.ts';
import { startQueuedTasks } from './tasks/queue.ts';
import type { SignedEvent } from './tasks/record.ts';
import { applyByState, TASK_RULES } from './tasks/rules.ts';
import { refreshBoards } from './teams/board.ts';
import { stopAllButWrapUps } from './teams/closing.ts';
import { TEAM_FAILURES, type TeamJob, teamJobs } from './teams/jobs.ts';
import { TEAM_RULES } from './teams/rules.ts';
import { IGNORED, type Rules, type Transaction, type Update } from './transaction.ts';

export type Job =
  | Timer
  | TeamJob
  | CheckJob
  | TaskJob
  | RunJob
  | DecisionJob
  | ReviewJob
  | OutcomeJob
  | MergeJob
  | PullRequestJob
  | ScheduleJob
  | PlanJob
  | TalkJob
  | PostJob;

const RULES: Rules<Exclude<Event, SignedEvent>> = {
  ...BOT_RULES,
  ...MACHINE_RULES,
  ...TEAM_RULES,
  ...BUDGET_RULES,
  ...CHECK_RULES,
  ...TASK_RULES,
  ...RUN_RULES,
  ...DECISION_RULES,
  ...REVIEW_RULES,
  ...OUTCOME_RULES,
  ...MERGE_RULES,
  ...PULL_REQUEST_RULES,
  ...SCHEDULE_RULES,
  ...PLAN_RULES,
  ...TALK_RULES,
  ...INBOX_RULES,
  ...POST_RULES,
};

const JOBS: ((state: State) => Job[])[] = [
  backoffJobs,
  machineJobs,
  checkJobs,
  taskJobs,
  runJobs,
  decisionJobs,
  reviewJobs,
  mergeJobs,
  pullRequestJobs,
  scheduleJobs,
  planJobs,
  talkJobs,
  outcomeJobs,
  teamJobs,
  budgetJobs,
  inboxJobs,
  postJobs,
];

const FAILURES: Failures<Job> = {
  ...TEAM_FAILURES,
  ...CHECK_FAILURES,
  ...TASK_FAILURES,
  ...RUN_FAILURES,
  ...DECISION_FAILURES,
  ...REVIEW_FAILURES,
  ...OUTCOME_FAILURES,
  ...MERGE_FAILURES,
  ...PULL_REQUEST_FAILURES,
  ...SCHEDULE_FAILURES,
  ...PLAN_FAILURES,
  ...TALK_FAILURES,
  post: () => undefined,
  timer: () => undefined,
};

const CARDS = [refreshTaskCards, refreshDecisionCards, refreshOutcomeCards, refreshBoards, refreshSummaries];

export function dispatch(tx: Transaction, event: Event): Receipt {
  if ('attempt' in event && 'task' in event) return applyByState(tx, event);
  if ('source' in event && event.source && !advanceCursor(tx, event.source)) return IGNORED;
  if ('by' in event) noteActivity(tx, event.by);
  return (RULES[event.type] as (tx: Transaction, event: Event) => Receipt)(tx, event);
}

/** Starts whatever an event has made possible. This needs no judgement, so it costs no tokens. */
export function startWhatCan(tx: Transaction): void {
  const { state } = tx;
  for (const team of Object.values(state.teams)) {
    if (team.closing) stopAllButWrapUps(tx, team);
    startDay(tx, team);
  }
  dropNeedlessReviews(tx);
  reviewPullRequests(tx);
  reviewMachines(tx);
  reviewDecisions(tx);
  for (const team of Object.values(state.teams)) enforceBudget(tx, team);
  reviewBackoff(tx);
  reviewModelLimits(tx);
  startQueuedTasks(tx);
  for (const plan of Object.values(state.plans)) concludePlan(tx, plan);
  startMerges(tx);
  for (const team of Object.values(state.teams)) announceBatch(tx, team);
}

export function refreshCards(tx: Transaction, update: Update): void {
  for (const refresh of CARDS) refresh(tx, update);
}

/**
 * The jobs that should be running. They are derived from the state, not queued beside it: a restart starts the same
 * ones, and a job that drops out of this list is stopped.
 */
export function desiredJobs(state: State): Job[] {
  return JOBS.flatMap((jobsOf) => jobsOf(state)).filter((job) => canRun(state, job));
}

export function failureOf(job: Job, detail: string): Event | undefined {
  return (FAILURES[job.kind] as (job: Job, detail: string) => Event | undefined)(job, detail);
}
