import type { EventOf, Receipt } from '../events.ts';
import { localDay, openTasks, spendToday } from '../queries.ts';
import type { Team } from '../records/team.ts';
import { refuse } from '../refusals.ts';
import { find, IGNORED, OK, openTeamOf, type Turn } from '../turn.ts';
import { openDecision, withdrawDecisions } from './decisions.ts';
import { interruptMerge, mergesOf } from './merge-queue.ts';
import { modelAnswered } from './model-trouble.ts';
import { suspend } from './moves.ts';
import { advancePlan } from './plans.ts';

export function spent(turn: Turn, event: EventOf<'spent'>): Receipt {
  const team = turn.state.teams[event.team];
  if (!team) return IGNORED;
  startDay(turn, team);
  team.spend.today += event.usd;
  team.spend.total += event.usd;

  const task = event.task ? find(turn, 'tasks', event.task) : undefined;
  const plan = turn.state.plans[event.plan ?? task?.plan ?? ''];
  for (const account of [task, plan, turn.state.outcomes[event.outcome ?? '']]) if (account) account.usd += event.usd;
  if (task && !event.byLead) modelAnswered(turn, task);
  guardBudget(turn, team);
  return OK;
}

/** Pauses a team that is at its budget and has more to spend it on. */
export function guardBudget(turn: Turn, team: Team): void {
  if (team.paused || !isOverBudget(turn, team)) return;
  const spender =
    openTasks(turn.state, team.id).find(
      ({ state, next }) => state === 'working' || (state === 'queued' && next === 'work'),
    ) ?? Object.values(turn.state.plans).find((plan) => plan.team === team.id && plan.stage === 'planning');
  if (!spender) return;
  pauseTeam(turn, team, 'budget');
  if (team.closing) return;
  openDecision(turn, team, { kind: 'budget', spentUsd: team.spend.today, raiseUsd: team.budgetUsd }, spender.askedBy);
}

export function raiseBudget(turn: Turn, team: Team, raiseUsd: number): void {
  startDay(turn, team);
  team.spend.raised = Math.max(0, team.spend.today + raiseUsd - team.budgetUsd);
  team.paused = undefined;
}

export function liftBudgetPause(turn: Turn, team: Team): void {
  if (team.paused !== 'budget' || isOverBudget(turn, team)) return;
  team.paused = undefined;
  withdrawDecisions(turn, team, ({ kind }) => kind === 'budget');
}

export function pause(turn: Turn, event: { team: string }): Receipt {
  const team = openTeamOf(turn, event);
  if (!team.paused) pauseTeam(turn, team, 'user');
  return { kind: 'team', team: team.id };
}

export function resume(turn: Turn, event: { team: string }): Receipt {
  const team = openTeamOf(turn, event);
  if (!team.paused) refuse({ code: 'not-paused' });
  if (team.paused === 'budget' && isOverBudget(turn, team)) refuse({ code: 'over-budget' });
  liftBudgetPause(turn, team);
  team.paused = undefined;
  return { kind: 'team', team: team.id };
}

export function isOverBudget({ now }: Pick<Turn, 'now'>, team: Team): boolean {
  const { spentUsd, budgetUsd } = spendToday(team, now);
  return spentUsd >= budgetUsd;
}

function pauseTeam(turn: Turn, team: Team, cause: NonNullable<Team['paused']>): void {
  team.paused = cause;
  for (const task of openTasks(turn.state, team.id)) suspend(turn, task);
  for (const plan of Object.values(turn.state.plans)) {
    if (plan.team === team.id && (plan.stage === 'cloning' || plan.stage === 'planning')) advancePlan(plan, 'cloning');
  }
  for (const merge of mergesOf(turn, team)) if (!merge.outcome) interruptMerge(turn, merge);
}

function startDay({ now }: Turn, { spend }: Team): void {
  if (spend.day !== localDay(now)) Object.assign(spend, { day: localDay(now), today: 0, raised: 0 });
}
