import { closeDecision, openDecision } from '../decisions/lifecycle.ts';
import type { Receipt } from '../events.ts';
import { DELAYS } from '../limits.ts';
import type { Task } from '../tasks/record.ts';
import type { Team } from '../teams/record.ts';
import type { Transaction } from '../transaction.ts';
import { OK, teamOf } from '../transaction.ts';
import type { ModelLimit } from './record.ts';

const FAMILIES = ['sonnet', 'opus', 'haiku'];

type Readable = Pick<Transaction, 'state'>;

/** Holds back the work that uses this kind of model, and no other. */
export function limitModel(
  tx: Transaction,
  task: Task,
  member: string | undefined,
  family: string,
  retryAt = 0,
): Receipt {
  const { modelLimits } = tx.state.bot.main;
  const model = modelInUse(tx, modelOf(teamOf(tx, task), member)) ?? '';
  const until = Math.max(retryAt, tx.now + DELAYS.longestModelRetry);
  const limit = modelLimits.find((known) => known.family === family);
  if (!limit) modelLimits.push({ family, models: [model], until });
  else Object.assign(limit, { until, models: [...new Set([...limit.models, model])] });
  return OK;
}

/** The model that a member is set to use. Unset for the default. */
export function modelOf(team: Team, member: string | undefined): string | undefined {
  return team.members.find(({ name }) => name === member)?.model ?? team.model;
}

/** The model that stands in for this one, if it is at its limit and the user has switched. */
export function modelInUse({ state }: Readable, model: string | undefined): string | undefined {
  // In the order that they were reached, since a fallback may have reached its own limit later.
  return state.bot.main.modelLimits.reduce(
    (chosen, { models, fallback }) => (fallback && models.includes(chosen ?? '') ? fallback : chosen),
    model,
  );
}

/** The limit that keeps this member from working, if any. */
export function limitOn(tx: Readable, team: Team, member: string | undefined): ModelLimit | undefined {
  const { modelLimits } = tx.state.bot.main;
  if (modelLimits.length === 0) return undefined;
  const model = modelInUse(tx, modelOf(team, member)) ?? '';
  return modelLimits.find(({ models }) => models.includes(model));
}

/** Ends the limits whose time is over. Each of the others has a decision for as long as it holds work back. */
export function reviewModelLimits(tx: Transaction): void {
  const bot = tx.state.bot.main;
  if (bot.modelLimits.some(({ until }) => until <= tx.now))
    bot.modelLimits = bot.modelLimits.filter(({ until }) => until > tx.now);
  const open = Object.values(tx.state.decisions).filter(({ topic }) => topic.kind === 'model-limit');
  const needed = bot.modelLimits.map((limit) => {
    const task = Object.values(tx.state.tasks).find((waiting) => isHeldBy(tx, waiting, limit));
    if (!task) return undefined;
    const { family, until } = limit;
    const fallback = FAMILIES.find(
      (other) => !bot.modelLimits.some((known) => known.family === other || known.models.includes(other)),
    );
    const topic = { kind: 'model-limit', family, until, fallback } as const;
    const decision = open.find((asked) => asked.topic.kind === 'model-limit' && asked.topic.family === family);
    if (decision) Object.assign(decision.topic, topic);
    return decision ?? openDecision(tx, teamOf(tx, task), topic, task.askedBy);
  });
  for (const decision of open) if (!needed.includes(decision)) closeDecision(tx, decision);
}

/** With no `fallback`, the model is tried again now. */
export function decideModelLimit({ state }: Transaction, family: string, fallback: string | undefined): void {
  const bot = state.bot.main;
  const limit = bot.modelLimits.find((known) => known.family === family);
  if (limit && fallback) limit.fallback = fallback;
  else bot.modelLimits = bot.modelLimits.filter((known) => known !== limit);
}

function isHeldBy(tx: Transaction, task: Task, limit: ModelLimit): boolean {
  if (task.state.kind !== 'queued') return false;
  const team = teamOf(tx, task);
  if (task.state.reviewer) return limitOn(tx, team, task.state.reviewer) === limit;
  if (task.state.next !== 'work') return false;
  const limits = (
    task.member ? [task.member] : team.members.map(({ name }) => name).filter((name) => name !== team.reviewer)
  ).map((name) => limitOn(tx, team, name));
  return limits.every(Boolean) && limits.includes(limit);
}
