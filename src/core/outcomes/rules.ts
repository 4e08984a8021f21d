import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { mergeOutcome } from '../merges/queue.ts';
import { labelOf, publish, revise } from '../posts/publish.ts';
import {
  changedRows,
  find,
  IGNORED,
  newId,
  OK,
  openTeamOf,
  type Rules,
  type Transaction,
  type Update,
} from '../transaction.ts';
import type { Outcome, OutcomeEvent } from './record.ts';

export const OUTCOME_RULES: Rules<OutcomeEvent> = {
  summarised: recordSummary,
  details: postDetails,
  merge: requestMerge,
  'open-pr': requestPullRequest,
  'pr-ended': recordPullRequest,
};

export function recordSummary(tx: Transaction, event: EventOf<'summarised'>): Receipt {
  const outcome = tx.state.outcomes[event.outcome];
  if (!outcome || outcome.summarised) return IGNORED;
  outcome.summary = event.text;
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
    publish(tx, destination, { kind: 'details', reports: outcome.reports }, { id, task, inThread: true });
  return { kind: 'details', channelId: post.message?.channelId ?? task.threadId ?? card.channelId };
}

export function requestMerge(tx: Transaction, event: EventOf<'merge'>): Receipt {
  const outcome = outcomeWithWork(tx, event.outcome);
  openTeamOf(tx, outcome);
  if (outcome.merge && outcome.merge.status !== 'refused') refuse({ code: 'already-merging' });
  mergeOutcome(tx, outcome, event.by);
  return OK;
}

export function requestPullRequest(tx: Transaction, event: EventOf<'open-pr'>): Receipt {
  const outcome = outcomeWithWork(tx, event.outcome);
  if (!outcome.work?.hasRemote) refuse({ code: 'stale-button' });
  if (outcome.pullRequest && outcome.pullRequest.status !== 'failed') refuse({ code: 'already-opening' });
  outcome.pullRequest = { status: 'opening', tap: newId(tx, 'r') };
  return OK;
}

export function recordPullRequest(tx: Transaction, event: EventOf<'pr-ended'>): Receipt {
  const outcome = tx.state.outcomes[event.outcome];
  if (outcome?.pullRequest?.status !== 'opening') return IGNORED;
  outcome.pullRequest = event.result;
  return OK;
}

function outcomeWithWork(tx: Transaction, id: string): Outcome {
  const outcome = find(tx, 'outcomes', id);
  // In the bot's own repository a merge needs no tap, unless it was refused.
  const isOffered = outcome?.work?.project || outcome?.merge?.status === 'refused';
  return outcome && isOffered ? outcome : refuse({ code: 'stale-button' });
}

export function refreshOutcomeCards(tx: Transaction, update: Update): void {
  for (const outcome of changedRows(update, 'outcomes')) {
    if (!outcome.summarised) continue;
    const team = tx.state.teams[outcome.team];
    const task = outcome.task ? find(tx, 'tasks', outcome.task) : undefined;
    const view = { kind: 'outcome', outcome, task: task && labelOf(task) } as const;
    const post = find(tx, 'posts', outcome.id);
    if (post) revise(tx, post, view);
    else if (team) publish(tx, team, view, { id: outcome.id, task, userId: outcome.askedBy.id, notify: 'outcome' });
  }
}
