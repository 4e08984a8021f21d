import { noteApiAnswer } from '../bot/api-backoff.ts';
import { openDecision, openDecisions, withdrawDecisions } from '../decisions/lifecycle.ts';
import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { interruptMerge, mergesOf } from '../merges/queue.ts';
import { advancePlan } from '../plans/rules.ts';
import { openTasks } from '../tasks/queries.ts';
import { stopProcesses } from '../tasks/transitions.ts';
import type { Team } from '../teams/record.ts';
import { find, IGNORED, OK, openTeamOf, type Rules, type Transaction } from '../transaction.ts';
import { type BudgetEvent, DAYS_COUNTED, localDay, spendToday } from './record.ts';

export const BUDGET_RULES: Rules<BudgetEvent> = {
  spent: recordSpend,
  'spend-unknown': stopOnUnknownSpend,
  pause,
  resume,
};

export function recordSpend(tx: Transaction, event: EventOf<'spent'>): Receipt {
  const team = tx.state.teams[event.team];
  if (!team) return IGNORED;
  const task = event.task ? find(tx, 'tasks', event.task) : undefined;
  if (task && event.charge) {
    if (task.lastCharge?.boot === event.charge.boot && task.lastCharge.serial >= event.charge.serial) return IGNORED;
    task.lastCharge = event.charge;
  }
  startDay(tx, team);
  team.spend.today += event.usd;
  team.spend.total += event.usd;
  addToDay(tx, team.spend.day, event.usd);

  const plan = tx.state.plans[event.plan ?? task?.plan ?? ''];
  for (const account of [task, plan, tx.state.outcomes[event.outcome ?? '']]) if (account) account.usd += event.usd;
  if (task && !event.byLead) noteApiAnswer(tx, task);
  // Responses that were under way when the team paused still count.
  for (const { topic } of team.paused ? openDecisions(tx.state, team.id) : []) {
    if (topic.kind === 'budget' && !topic.day) topic.spentUsd = team.spend.today;
  }
  enforceBudget(tx, team);
  return OK;
}

export function addToDay({ state }: Transaction, day: string, usd: number): void {
  const { spendByDay } = state.bot.main;
  spendByDay[day] = (spendByDay[day] ?? 0) + usd;
  for (const old of Object.keys(spendByDay).sort().slice(0, -DAYS_COUNTED)) delete spendByDay[old];
}

/** A budget means nothing while spend cannot be counted. */
function stopOnUnknownSpend(tx: Transaction, { team: id, detail }: EventOf<'spend-unknown'>): Receipt {
  const team = tx.state.teams[id];
  if (!team || team.paused) return IGNORED;
  pauseTeam(tx, team, 'spend-unknown');
  if (!team.closing)
    openDecision(tx, team, { kind: 'spend-unknown', detail }, openTasks(tx.state, id)[0]?.askedBy ?? team.creator);
  return OK;
}

/** Pauses a team that is at its budget and has more to spend it on. */
export function enforceBudget(tx: Transaction, team: Team): void {
  if (team.paused || !isOverBudget(tx, team)) return;
  const spender =
    openTasks(tx.state, team.id).find(
      ({ state }) =>
        state.kind === 'working' || state.kind === 'reviewing' || (state.kind === 'queued' && state.next === 'work'),
    ) ??
    Object.values(tx.state.plans).find((plan) => plan.team === team.id && plan.stage === 'planning') ??
    Object.values(tx.state.outcomes).find((outcome) => outcome.team === team.id && outcome.reviewDue);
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
  if (team.paused === 'budget' && !isOverBudget(tx, team)) setPause(tx, team, undefined);
}

export function pause(tx: Transaction, event: { team: string }): Receipt {
  const team = openTeamOf(tx, event);
  // The user's pause takes the place of the bot's, so that it outlasts a larger budget.
  if (team.paused) setPause(tx, team, 'user');
  else pauseTeam(tx, team, 'user');
  return { kind: 'team', team: team.id };
}

export function resume(tx: Transaction, event: { team: string }): Receipt {
  const team = openTeamOf(tx, event);
  if (!team.paused) refuse({ code: 'not-paused' });
  if (team.paused === 'budget' && isOverBudget(tx, team)) refuse({ code: 'over-budget' });
  setPause(tx, team, undefined);
  return { kind: 'resumed', team: team.id };
}

function setPause(tx: Transaction, team: Team, paused: 'user' | undefined): void {
  team.paused = paused;
  withdrawDecisions(tx, team, ({ kind }) => kind === 'budget' || kind === 'spend-unknown');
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

/** A pause outlasts midnight, since nobody has agreed to more. Its card then offers the new day's budget. */
export function startDay({ state, now }: Transaction, { id, spend }: Team): void {
  const day = localDay(now);
  if (spend.day === day) return;
  for (const { topic } of openDecisions(state, id)) if (topic.kind === 'budget') topic.day ??= spend.day;
  Object.assign(spend, { day, today: 0, raised: 0 });
}
