import { closeDecision, openDecision } from '../decisions/lifecycle.ts';
import type { Decision } from '../decisions/record.ts';
import type { EventOf, Receipt } from '../events.ts';
import { type Timer, timer } from '../jobs.ts';
import { backOff, DELAYS } from '../limits.ts';
import { noteModelTrouble } from '../machines/rules.ts';
import { publish } from '../posts/publish.ts';
import type { ViewOf } from '../posts/record.ts';
import { revise } from '../posts/revise.ts';
import type { State } from '../state.ts';
import { takesSlot } from '../tasks/queries.ts';
import { isFinished, type Task } from '../tasks/record.ts';
import { suspend } from '../tasks/transitions.ts';
import { refreshAllBoards } from '../teams/board.ts';
import type { Team } from '../teams/record.ts';
import { find, log, OK, type Transaction, teamOf } from '../transaction.ts';
import { limitModel } from './model-limits.ts';

/** However many members a failing API hits, they share one back-off and one notice. */
export function backOffFromApi(
  tx: Transaction,
  task: Task,
  { cause, detail, retryAt, family }: EventOf<'model-failed'>,
): Receipt {
  const bot = tx.state.bot.main;
  log(tx, task, `model API (${cause}): ${detail}`);
  const reviewer = task.state.kind === 'reviewing' ? task.state.reviewer : undefined;
  suspend(tx, task);
  if (task.state.kind === 'queued' && reviewer) task.state.reviewer = reviewer;
  if (family) return limitModel(tx, task, reviewer ?? task.member, family, retryAt);
  if (task.machine && cause !== 'limit' && cause !== 'outage') return noteModelTrouble(tx, task, detail);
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
    endNotice(tx);
    const open = troubleDecision(tx);
    if (open && isNews) closeDecision(tx, open);
    if (!open || isNews) openDecision(tx, team, { kind: 'model', cause, detail }, task.askedBy);
    return OK;
  }
  withdrawTroubleDecision(tx);
  showTrouble(tx, team, task, { kind: 'model-trouble', cause, retryAt: nextTry });
  return OK;
}

/** Trouble that keeps coming back is shown on the notice that it had. Only a long wait is worth a notification. */
function showTrouble(tx: Transaction, team: Team, task: Task, view: ViewOf<'model-trouble'>): void {
  const bot = tx.state.bot.main;
  const last = bot.lastTroubleNotice;
  const notice = last?.post ? find(tx, 'posts', last.post) : undefined;
  const isLong = view.retryAt - tx.now > DELAYS.troubleQuiet;
  const isRecent = last && (notice?.active || tx.now - last.at < DELAYS.troubleQuiet);
  if (notice && isRecent && (!isLong || notice.notifies)) {
    notice.active = true;
    revise(tx, notice, view);
    return;
  }
  endNotice(tx);
  const { id } = publish(tx, team, view, {
    userId: task.askedBy.id,
    active: true,
    notify: isLong ? 'decision' : undefined,
  });
  bot.lastTroubleNotice = { cause: view.cause, at: tx.now, post: id };
}

function endNotice(tx: Transaction): void {
  const notice = tx.state.posts[tx.state.bot.main.lastTroubleNotice?.post ?? ''];
  if (notice?.view.kind !== 'model-trouble') return;
  notice.active = false;
  revise(tx, notice, { ...notice.view, isOver: true });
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
  withdrawTroubleDecision(tx);
  endNotice(tx);
  refreshAllBoards(tx);
}

function withdrawTroubleDecision(tx: Transaction): void {
  const decision = troubleDecision(tx);
  if (decision) closeDecision(tx, decision);
}

function troubleDecision({ state }: Transaction): Decision | undefined {
  return Object.values(state.decisions).find(({ topic }) => topic.kind === 'model');
}

export function backoffJobs(state: State): Timer[] {
  const { apiBackoff, modelLimits } = state.bot.main;
  const times = new Set([apiBackoff?.retryAt, ...modelLimits.map(({ until }) => until)]);
  return [...times].flatMap((at) => (at === undefined ? [] : timer('api', at, { type: 'tick' })));
}
