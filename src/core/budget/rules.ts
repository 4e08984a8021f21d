import { noteApiAnswer } from '../bot/api-backoff.ts';
import { openDecision, withdrawDecisions } from '../decisions/lifecycle.ts';
import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { interruptMerge, mergesOf } from '../merges/queue.ts';
import { advancePlan } from '../plans/rules.ts';
import { openTasks } from '../tasks/queries.ts';
import { stopProcesses } from '../tasks/transitions.ts';
import type { Team } from '../teams/record.ts';
import { find, IGNORED, OK, openTeamOf, type Rules, type Transaction } from '../transaction.ts';
import { type BudgetEvent, localDay, spendToday } from './record.ts';

export const BUDGET_RULES: Rules<BudgetEvent> = {
  spent: recordSpend,
  'spend-unknown': pause,
  pause,
  resume,
};

export function recordSpend(tx: Transaction, event: EventOf<'spent'>): Receipt {
  const team = tx.state.teams[event.team];
  if (!team) return IGNORED;
  startDay(tx, team);
  team.spend.today += event.usd;
  team.spend.total += event.usd;

  const task = event.task ? find(tx, 'tasks', event.task) : undefined;
  const plan = tx.state.plans[event.plan ?? task?.plan ?? ''];
  for (const account of [task, plan, tx.state.outcomes[event.outcome ?? '']]) if (account) account.usd += event.usd;
  if (task && !event.byLead) noteApiAnswer(tx, task);
  enforceBudget(tx, team);
  return OK;
}

/** Pauses a team that is at its budget and has more to spend it on. */
export function enforceBudget(tx: Transaction, team: Team): void {
  if (team.paused || !isOverBudget(tx, team)) return;
  const spender =
    openTasks(tx.state, team.id).find(
      ({ state }) => state.kind === 'working' || (state.kind === 'queued' && state.next === 'work'),
    ) ?? Object.values(tx.state.plans).find((plan) => plan.team === team.id && plan.stage === 'planning');
  if (!spender) return;
  pauseTeam(tx, team, 'budget');
  if (team.closing) return;
  openDecision(tx, team, { kind: 'budget', spentUsd: team.spend.today, raiseUsd: team.budgetUsd }, spender.askedBy);
}

export function raiseBudget(tx: Transaction, team: Team, raiseUsd: number): void {
  startDay(tx, team);
  team.spend.raised = Math.max(0, team.spend.today + raiseUsd - team.budgetUsd);
  team.paused = undefined;
}

export function liftBudgetPause(tx: Transaction, team: Team): void {
  if (team.paused !== 'budget' || isOverBudget(tx, team)) return;
  team.paused = undefined;
  withdrawDecisions(tx, team, ({ kind }) => kind === 'budget');
}

export function pause(tx: Transaction, event: { team: string }): Receipt {
  const team = openTeamOf(tx, event);
  if (!team.paused) pauseTeam(tx, team, 'user');
  return { kind: 'team', team: team.id };
}

export function resume(tx: Transaction, event: { team: string }): Receipt {
  const team = openTeamOf(tx, event);
  if (!team.paused) refuse({ code: 'not-paused' });
  if (team.paused === 'budget' && isOverBudget(tx, team)) refuse({ code: 'over-budget' });
  liftBudgetPause(tx, team);
  team.paused = undefined;
  return { kind: 'team', team: team.id };
}

export function isOverBudget({ now }: Pick<Transaction, 'now'>, team: Team): boolean {
  const { spentUsd, budgetUsd } = spendToday(team, now);
  return spentUsd >= budgetUsd;
}

function pauseTeam(tx: Transaction, team: Team, cause: NonNullable<Team['paused']>): void {
  team.paused = cause;
  team.baseCheck.attempt++;
  for (const task of openTasks(tx.state, team.id)) stopProcesses(tx, task);
  for (const plan of Object.values(tx.state.plans)) {
    if (plan.team === team.id && (plan.stage === 'cloning' || plan.stage === 'planning')) advancePlan(plan, 'cloning');
  }
  for (const merge of mergesOf(tx, team)) if (!merge.outcome) interruptMerge(tx, merge);
}

function startDay({ now }: Transaction, { spend }: Team): void {
  if (spend.day !== localDay(now)) Object.assign(spend, { day: localDay(now), today: 0, raised: 0 });
}
