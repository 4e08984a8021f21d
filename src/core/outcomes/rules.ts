import { verdictOn } from '../checks/record.ts';
import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { mergeOutcome, mergeUntapped } from '../merges/queue.ts';
import { requestUndo } from '../merges/undo.ts';
import { labelOf, publish } from '../posts/publish.ts';
import { revise, reviseAtOnce } from '../posts/revise.ts';
import { follow, returnToCatchUp } from '../pull-requests/pushes.ts';
import { stuckTasks, waitersOf } from '../tasks/queries.ts';
import {
  asStored,
  changedRows,
  find,
  IGNORED,
  log,
  newId,
  OK,
  openTeamOf,
  type Rules,
  type Transaction,
  teamOf,
  type Update,
} from '../transaction.ts';
import { discard, restore } from './discarding.ts';
import { noteMerged } from './merged.ts';
import { heldAt } from './queries.ts';
import type { Outcome } from './record.ts';
import { isPushable, isWaiting, mayBeNoNews, mergeOffered, type OutcomeEvent } from './record.ts';

export const OUTCOME_RULES: Rules<OutcomeEvent> = {
  summarised: recordSummary,
  details: postDetails,
  merge: requestMerge,
  'merge-anyway': requestMerge,
  'outcome-checked': recordVerdict,
  'outcome-measured': recordMeasure,
  discard,
  restore,
  undo: requestUndo,
  'open-pr': requestPullRequest,
  'pr-ended': recordPullRequest,
};

export function recordSummary(tx: Transaction, event: EventOf<'summarised'>): Receipt {
  const outcome = tx.state.outcomes[event.outcome];
  if (!outcome || outcome.summarised) return IGNORED;
  if (event.isNoNews && mayBeNoNews(outcome)) outcome.isQuiet = true;
  else outcome.summary = event.text;
  outcome.summarised = true;
  return OK;
}

export function postDetails(tx: Transaction, event: EventOf<'details'>): Receipt {
  const outcome = find(tx, 'outcomes', event.outcome);
  const card = find(tx, 'posts', event.outcome);
  const task = outcome?.task ? find(tx, 'tasks', outcome.task) : undefined;
  if (!outcome || !card || !task) refuse({ code: 'stale-button' });

  const id = `${outcome.id}-r`;
  // The card stands in for the team, which may have been deleted since.
  const destination = tx.state.teams[outcome.team] ?? {
    guildId: card.guildId,
    channelId: card.channelId,
    language: card.language,
  };
  const post =
    find(tx, 'posts', id) ??
    publish(
      tx,
      destination,
      { kind: 'details', reports: outcome.reports, failure: outcome.verdict?.failure, review: outcome.review },
      { id, task, inThread: true },
    );
  return { kind: 'details', channelId: post.message?.channelId ?? task.threadId ?? card.channelId };
}

function recordVerdict(tx: Transaction, event: EventOf<'outcome-checked'>): Receipt {
  const outcome = tx.state.outcomes[event.outcome];
  if (outcome?.recheck !== 'due' || !outcome.work) return IGNORED;
  if (event.verdict && !verdictOn(outcome.work.commit, teamOf(tx, outcome), event.verdict)) return IGNORED;
  outcome.verdict = event.verdict;
  outcome.recheck = event.verdict ? undefined : 'changed';
  return OK;
}

export function requestMerge(tx: Transaction, event: EventOf<'merge' | 'merge-anyway'>): Receipt {
  const outcome = find(tx, 'outcomes', event.outcome) ?? refuse({ code: 'stale-button' });
  openTeamOf(tx, outcome);
  if (outcome.merge?.status === 'merging' || outcome.merge?.status === 'merged') refuse({ code: 'already-merging' });
  const offered = mergeOffered(outcome);
  if (!offered)
    refuse({ code: outcome.withdrawn === 'replaced' || outcome.merge ? 'outcome-replaced' : 'stale-button' });
  const card = find(tx, 'posts', outcome.id);
  if (offered === 'merge-anyway' && event.type === 'merge') {
    // The card that was tapped is behind.
    if (card) reviseAtOnce(card);
    return { kind: 'check-fails' };
  }

  const task = tx.state.tasks[outcome.task ?? ''];
  if (outcome.work?.isOwnBase && task?.result) {
    log(tx, task, `${event.by.name} accepted the work although it did not pass`);
    outcome.withdrawn = 'accepted';
    task.result.isAccepted = true;
    mergeUntapped(tx, task, outcome.work.base, task.result);
  } else {
    mergeOutcome(tx, outcome, event.by);
  }
  return OK;
}

function recordMeasure(tx: Transaction, { outcome: id, rest }: EventOf<'outcome-measured'>): Receipt {
  const outcome = tx.state.outcomes[id];
  if (!outcome?.work || !isWaiting(outcome)) return IGNORED;
  outcome.work.isStale = undefined;
  if (rest) {
    const { start, files, added, removed } = rest.changes;
    Object.assign(outcome.work, { start, files, added, removed });
    outcome.flags = asStored(rest.flags);
  } else {
    outcome.withdrawn = 'in-base';
    noteMerged(tx, outcome);
  }
  return OK;
}

export function requestPullRequest(tx: Transaction, event: EventOf<'open-pr'>): Receipt {
  const outcome = find(tx, 'outcomes', event.outcome);
  if (!outcome || !isPushable(outcome)) refuse({ code: 'stale-button' });
  if (outcome.pullRequest && outcome.pullRequest.status !== 'failed') refuse({ code: 'already-opening' });
  outcome.pullRequest = { status: 'opening', tap: newId(tx, 'r') };
  return OK;
}

export function recordPullRequest(tx: Transaction, event: EventOf<'pr-ended'>): Receipt {
  const outcome = tx.state.outcomes[event.outcome];
  if (outcome?.pullRequest?.status !== 'opening') return IGNORED;
  const { result } = event;
  if (result.status === 'failed' && result.isBehind && returnToCatchUp(tx, outcome)) return OK;
  if (result.status === 'on-github') follow(tx, outcome, result.place);
  else outcome.pullRequest = result.status === 'failed' ? { status: 'failed', detail: result.detail } : result;
  // A fix that is pushed needs no summary. One that could not be is the user's to deal with.
  if (outcome.isQuiet && result.status === 'on-github') outcome.summarised = true;
  else outcome.isQuiet = undefined;
  return OK;
}

export function refreshOutcomeCards(tx: Transaction, update: Update): void {
  const ofStuck = stuckTasks(update).flatMap(
    ({ state }) => (state.kind === 'failing' && update.state.outcomes[state.outcome]) || [],
  );
  for (const outcome of new Set([...changedRows(update, 'outcomes'), ...ofStuck])) {
    if (!outcome.summarised) continue;
    const team = tx.state.teams[outcome.team];
    const task = outcome.task ? find(tx, 'tasks', outcome.task) : undefined;
    const held = heldAt(update.state, outcome);
    const view = {
      kind: 'outcome',
      outcome,
      task: task && labelOf(task),
      waiters: held && waitersOf(update.state, held),
    } as const;
    const post = find(tx, 'posts', outcome.id);
    const active = isWaiting(outcome);
    if (post) {
      post.active = active;
      revise(tx, post, view);
    } else if (team) {
      // Each task of a batch has had its own card. A reply to a plan's goes to the lead, who knows all its tasks.
      const notify = outcome.kind === 'batch' || outcome.isQuiet ? undefined : held ? 'decision' : 'outcome';
      const repliesTo = outcome.kind === 'task' ? task : undefined;
      publish(tx, team, view, {
        id: outcome.id,
        task: repliesTo,
        inThread: outcome.isQuiet,
        userId: outcome.askedBy.id,
        notify,
        active,
      });
    }
    endRefusalNotice(tx, update.before.outcomes[outcome.id], outcome);
  }
}

function endRefusalNotice(tx: Transaction, before: Outcome | undefined, after: Outcome): void {
  const noticeOf = (outcome?: Outcome): string | undefined =>
    outcome?.undo?.status === 'refused'
      ? outcome.undo.notice
      : outcome?.merge?.status === 'refused' && isWaiting(outcome)
        ? outcome.merge.notice
        : undefined;
  const id = noticeOf(before);
  const notice = id && id !== noticeOf(after) ? find(tx, 'posts', id) : undefined;
  if (notice?.view.kind === 'merge-refused') revise(tx, notice, { ...notice.view, isOver: true });
}
