import type { EventOf, Receipt } from '../events.ts';
import { presentBoards } from '../filter/cards.ts';
import { publish } from '../filter/posts.ts';
import { DELAYS } from '../limits.ts';
import { takesSlot } from '../queries.ts';
import type { Decision } from '../records/decision.ts';
import type { Task } from '../records/task.ts';
import { isFinished } from '../state.ts';
import { log, OK, type Turn, teamOf } from '../turn.ts';
import { closeDecision, openDecision } from './decisions.ts';
import { suspend } from './moves.ts';

/** However many members a failing API hits, they share one back-off and one notice. */
export function modelFailed(turn: Turn, task: Task, { cause, detail, retryAt }: EventOf<'model-failed'>): Receipt {
  const bot = turn.state.bot.main;
  log(turn, task, `model API (${cause}): ${detail}`);
  suspend(turn, task);
  const failed = [...(bot.hold?.failed ?? []).filter((id) => id !== task.id && id in turn.state.tasks), task.id];
  if (bot.hold) bot.hold.failed = failed;
  if (bot.hold?.cause === cause && bot.hold.probe !== task.id) return OK;

  const failures = bot.hold?.failures ?? 0;
  const backOff = Math.min(DELAYS.firstModelRetry * 2 ** failures, DELAYS.longestModelRetry);
  const isNews = bot.hold?.cause !== cause;
  const nextTry = Math.max(turn.now + backOff, retryAt ?? 0);
  bot.hold = { cause, failed, failures: failures + 1, retryAt: nextTry };
  presentBoards(turn);

  const team = teamOf(turn, task);
  if (cause === 'credentials' || cause === 'credit') {
    const open = troubleDecision(turn);
    if (open && isNews) closeDecision(turn, open);
    if (!open || isNews) openDecision(turn, team, { kind: 'model', cause, detail }, task.askedBy);
    return OK;
  }
  const last = bot.lastTroubleNotice;
  if (isNews && !(last?.cause === cause && turn.now - last.at < DELAYS.troubleQuiet)) {
    bot.lastTroubleNotice = { cause, at: turn.now };
    publish(turn, team, { kind: 'model-trouble', cause, retryAt: nextTry });
  }
  return OK;
}

export function modelAnswered(turn: Turn, task: Task): void {
  if (turn.state.bot.main.hold?.probe === task.id) liftHold(turn);
}

export function reviewHold(turn: Turn): void {
  const { hold } = turn.state.bot.main;
  if (!hold) return;
  if (hold.retryAt !== undefined && hold.retryAt <= turn.now) hold.retryAt = undefined;
  const probe = turn.state.tasks[hold.probe ?? ''];
  if (!probe || !takesSlot(probe)) hold.probe = undefined;
  if (Object.values(turn.state.tasks).every(isFinished)) liftHold(turn);
}

export function isHeld({ state }: Pick<Turn, 'state'>): boolean {
  const { hold } = state.bot.main;
  return !!hold && (hold.retryAt !== undefined || hold.probe !== undefined);
}

export function retryModelNow({ state }: Turn): void {
  const { hold } = state.bot.main;
  if (hold) hold.retryAt = undefined;
}

function liftHold(turn: Turn): void {
  turn.state.bot.main.hold = undefined;
  const decision = troubleDecision(turn);
  if (decision) closeDecision(turn, decision);
  presentBoards(turn);
}

function troubleDecision({ state }: Turn): Decision | undefined {
  return Object.values(state.decisions).find(({ subject }) => subject.kind === 'model');
}
