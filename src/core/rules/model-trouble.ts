import type { EventOf, Receipt } from '../events.ts';
import { presentBoards } from '../filter/cards.ts';
import { publish } from '../filter/posts.ts';
import { DELAYS } from '../limits.ts';
import { takesSlot } from '../queries.ts';
import type { Decision } from '../records/decision.ts';
import type { Task } from '../records/task.ts';
import { isFinished } from '../state.ts';
import { log, OK, type Transaction, teamOf } from '../transaction.ts';
import { closeDecision, openDecision } from './decisions.ts';
import { suspend } from './moves.ts';

/** However many members a failing API hits, they share one back-off and one notice. */
export function modelFailed(tx: Transaction, task: Task, { cause, detail, retryAt }: EventOf<'model-failed'>): Receipt {
  const bot = tx.state.bot.main;
  log(tx, task, `model API (${cause}): ${detail}`);
  suspend(tx, task);
  const failed = [...(bot.hold?.failed ?? []).filter((id) => id !== task.id && id in tx.state.tasks), task.id];
  if (bot.hold) bot.hold.failed = failed;
  if (bot.hold?.cause === cause && bot.hold.probe !== task.id) return OK;

  const failures = bot.hold?.failures ?? 0;
  const backOff = Math.min(DELAYS.firstModelRetry * 2 ** failures, DELAYS.longestModelRetry);
  const isNews = bot.hold?.cause !== cause;
  const nextTry = Math.max(tx.now + backOff, retryAt ?? 0);
  bot.hold = { cause, failed, failures: failures + 1, retryAt: nextTry };
  presentBoards(tx);

  const team = teamOf(tx, task);
  if (cause === 'credentials' || cause === 'credit') {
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

export function modelAnswered(tx: Transaction, task: Task): void {
  if (tx.state.bot.main.hold?.probe === task.id) liftHold(tx);
}

export function reviewHold(tx: Transaction): void {
  const { hold } = tx.state.bot.main;
  if (!hold) return;
  if (hold.retryAt !== undefined && hold.retryAt <= tx.now) hold.retryAt = undefined;
  const probe = tx.state.tasks[hold.probe ?? ''];
  if (!probe || !takesSlot(probe)) hold.probe = undefined;
  if (Object.values(tx.state.tasks).every(isFinished)) liftHold(tx);
}

export function isHeld({ state }: Pick<Transaction, 'state'>): boolean {
  const { hold } = state.bot.main;
  return !!hold && (hold.retryAt !== undefined || hold.probe !== undefined);
}

export function retryModelNow({ state }: Transaction): void {
  const { hold } = state.bot.main;
  if (hold) hold.retryAt = undefined;
}

function liftHold(tx: Transaction): void {
  tx.state.bot.main.hold = undefined;
  const decision = troubleDecision(tx);
  if (decision) closeDecision(tx, decision);
  presentBoards(tx);
}

function troubleDecision({ state }: Transaction): Decision | undefined {
  return Object.values(state.decisions).find(({ subject }) => subject.kind === 'model');
}
