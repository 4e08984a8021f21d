import { closeDecision, openDecision } from '../decisions/lifecycle.ts';
import type { Decision } from '../decisions/record.ts';
import type { EventOf, Receipt } from '../events.ts';
import { type Timer, timer } from '../jobs.ts';
import { backOff, DELAYS } from '../limits.ts';
import { publish } from '../posts/publish.ts';
import type { State } from '../state.ts';
import { takesSlot } from '../tasks/queries.ts';
import { isFinished, type Task } from '../tasks/record.ts';
import { suspend } from '../tasks/transitions.ts';
import { refreshAllBoards } from '../teams/board.ts';
import { log, OK, type Transaction, teamOf } from '../transaction.ts';

/** However many members a failing API hits, they share one back-off and one notice. */
export function backOffFromApi(
  tx: Transaction,
  task: Task,
  { cause, detail, retryAt }: EventOf<'model-failed'>,
): Receipt {
  const bot = tx.state.bot.main;
  log(tx, task, `model API (${cause}): ${detail}`);
  suspend(tx, task);
  const failed = [...(bot.apiBackoff?.failed ?? []).filter((id) => id !== task.id && id in tx.state.tasks), task.id];
  if (bot.apiBackoff) bot.apiBackoff.failed = failed;
  if (bot.apiBackoff?.cause === cause && bot.apiBackoff.probe !== task.id) return OK;

  const failures = (bot.apiBackoff?.failures ?? 0) + 1;
  const delay = backOff(failures, { first: DELAYS.firstModelRetry, longest: DELAYS.longestModelRetry });
  const isNews = bot.apiBackoff?.cause !== cause;
  const nextTry = Math.max(tx.now + delay, retryAt ?? 0);
  bot.apiBackoff = { cause, failed, failures, retryAt: nextTry };
  refreshAllBoards(tx);

  const team = teamOf(tx, task);
  if (cause !== 'limit' && cause !== 'outage') {
    const open = troubleDecision(tx);
    if (open && isNews) closeDecision(tx, open);
    if (!open || isNews) openDecision(tx, team, { kind: 'model', cause, detail }, task.askedBy);
    return OK;
  }
  const last = bot.lastTroubleNotice;
  if (isNews && !(last?.cause === cause && tx.now - last.at < DELAYS.troubleQuiet)) {
    bot.lastTroubleNotice = { cause, at: tx.now };
    publish(tx, team, { kind: 'model-trouble', cause, retryAt: nextTry });
  }
  return OK;
}

export function noteApiAnswer(tx: Transaction, task: Task): void {
  if (tx.state.bot.main.apiBackoff?.probe === task.id) endBackoff(tx);
}

export function reviewBackoff(tx: Transaction): void {
  const { apiBackoff } = tx.state.bot.main;
  if (!apiBackoff) return;
  if (apiBackoff.retryAt !== undefined && apiBackoff.retryAt <= tx.now) apiBackoff.retryAt = undefined;
  const probe = tx.state.tasks[apiBackoff.probe ?? ''];
  if (!probe || !takesSlot(probe)) apiBackoff.probe = undefined;
  if (Object.values(tx.state.tasks).every(isFinished)) endBackoff(tx);
}

export function isBackingOff({ state }: Pick<Transaction, 'state'>): boolean {
  const { apiBackoff } = state.bot.main;
  return !!apiBackoff && (apiBackoff.retryAt !== undefined || apiBackoff.probe !== undefined);
}

export function retryModelNow({ state }: Transaction): void {
  const { apiBackoff } = state.bot.main;
  if (apiBackoff) apiBackoff.retryAt = undefined;
}

function endBackoff(tx: Transaction): void {
  tx.state.bot.main.apiBackoff = undefined;
  const decision = troubleDecision(tx);
  if (decision) closeDecision(tx, decision);
  refreshAllBoards(tx);
}

function troubleDecision({ state }: Transaction): Decision | undefined {
  return Object.values(state.decisions).find(({ topic }) => topic.kind === 'model');
}

export function backoffJobs(state: State): Timer[] {
  const retryAt = state.bot.main.apiBackoff?.retryAt;
  return retryAt === undefined ? [] : [timer('api', retryAt, { type: 'tick' })];
}
