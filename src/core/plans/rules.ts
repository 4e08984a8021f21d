import { openDecision, withdrawDecisions } from '../decisions/lifecycle.ts';
import type { EventOf, Receipt } from '../events.ts';
import { headline, named, readText, within } from '../parse-input.ts';
import { addTask, TITLE_LENGTH } from '../tasks/assign.ts';
import type { Team } from '../teams/record.ts';
import { IGNORED, keepNewest, newId, OK, openTeamOf, type Rules, type Transaction, teamOf } from '../transaction.ts';
import type { StoredFile } from '../values.ts';
import { inOrder } from './graph.ts';
import type { Plan, PlanEvent, PlanReport } from './record.ts';

const REVISIONS_KEPT = 10;

export const PLAN_RULES: Rules<PlanEvent> = {
  plan: requestPlan,
  'plan-cloned': takePlanReport,
  planned: takePlanReport,
  'planning-failed': takePlanReport,
};

export function requestPlan(tx: Transaction, event: Omit<EventOf<'plan'>, 'type'>): Receipt {
  const team = openTeamOf(tx, event);
  within('proposedPlans', proposedPlans(tx, team).length + 1);
  const id = newId(tx, 'n');
  tx.state.plans[id] = {
    id,
    team: team.id,
    goal: readText(event.text),
    files: event.files,
    askedBy: event.by,
    stage: 'cloning',
    attempt: 0,
    tasks: [],
    feedback: [],
    reports: [],
    cancelled: [],
    artifacts: [],
    usd: 0,
  };
  return { kind: 'planning', team: team.id };
}

export function takePlanReport(tx: Transaction, event: PlanReport): Receipt {
  const plan = tx.state.plans[event.plan];
  if (plan?.attempt !== event.attempt) return IGNORED;
  const team = teamOf(tx, plan);
  const about = { plan: plan.id, goal: plan.goal };
  if (event.type === 'plan-cloned') {
    plan.branch = event.branch;
    advancePlan(plan, 'planning');
    return OK;
  }
  if (event.type === 'planned') {
    plan.tasks = inOrder(event.tasks).map((task) => ({
      ...task,
      title: headline(task.title, TITLE_LENGTH),
      member: named(team.members, task.member ?? '')?.name,
    }));
    openDecision(tx, team, { kind: 'plan', ...about, tasks: plan.tasks }, plan.askedBy);
  } else {
    openDecision(tx, team, { kind: 'plan-failed', ...about, detail: event.detail }, plan.askedBy);
  }
  advancePlan(plan, 'deciding');
  return OK;
}

export function replan(plan: Plan, feedback?: string, files: StoredFile[] = []): void {
  if (feedback) keepNewest(plan.feedback, feedback, REVISIONS_KEPT);
  within('attachments', plan.files.length + files.length);
  plan.files.push(...files);
  advancePlan(plan, 'cloning');
}

export function startPlan(tx: Transaction, plan: Plan): void {
  const team = teamOf(tx, plan);
  const numbers = new Map<string, number>();
  for (const { key, title, brief, member, after = [] } of plan.tasks) {
    const task = addTask(tx, team, {
      title,
      brief,
      // Someone who has left since the proposal is replaced by whoever is free.
      member: named(team.members, member ?? '')?.name,
      after: [...new Set(after)].flatMap((other) => numbers.get(other) ?? []),
      files: plan.files,
      askedBy: plan.askedBy,
      plan: plan.id,
      goal: plan.goal,
      mergeInto: plan.branch,
    });
    numbers.set(key, task.number);
  }
  advancePlan(plan, 'running');
}

export function dropProposedPlans(tx: Transaction, team: Team): void {
  for (const plan of proposedPlans(tx, team)) delete tx.state.plans[plan.id];
  withdrawDecisions(tx, team, ({ kind }) => kind === 'plan' || kind === 'plan-failed');
}

export function advancePlan(plan: Plan, stage: Plan['stage']): void {
  plan.stage = stage;
  plan.attempt++;
}

function proposedPlans({ state }: Transaction, team: Team): Plan[] {
  return Object.values(state.plans).filter(
    ({ team: owner, stage }) => owner === team.id && stage !== 'running' && stage !== 'finished',
  );
}
