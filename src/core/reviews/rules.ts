import { noteApiAnswer } from '../bot/api-backoff.ts';
import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { mergeIfOwn } from '../outcomes/announce.ts';
import { isReviewable, isWaiting } from '../outcomes/record.ts';
import { markMilestone } from '../posts/publish.ts';
import type { Task } from '../tasks/record.ts';
import { requeue, tell } from '../tasks/transitions.ts';
import { handIn, takeTry } from '../tasks/workspace.ts';
import type { Rules, Transaction } from '../transaction.ts';
import { asStored, find, IGNORED, log, OK, openTeamOf, teamOf } from '../transaction.ts';
import { askedOf } from './jobs.ts';
import type { ReviewEvent } from './record.ts';
export const REVIEW_RULES: Rules<ReviewEvent> = {
  'outcome-reviewed'(tx, { outcome: id, verdict, findings }) {
    const outcome = tx.state.outcomes[id];
    if (!outcome?.reviewDue || !outcome.work) return IGNORED;
    const { start, commit } = outcome.work;
    outcome.review = { by: outcome.reviewDue.reviewer, start, commit, verdict, findings };
    outcome.reviewDue = undefined;
    mergeIfOwn(tx, teamOf(tx, outcome), outcome);
    return OK;
  },
  'review-again'(tx, event) {
    const outcome = find(tx, 'outcomes', event.outcome);
    const task = outcome?.task ? find(tx, 'tasks', outcome.task) : undefined;
    if (!outcome?.review || !task || !isReviewable(outcome)) refuse({ code: 'stale-button' });
    const plan = outcome.kind === 'plan' && outcome.plan ? find(tx, 'plans', outcome.plan) : undefined;
    const reviewer = openTeamOf(tx, outcome).reviewer ?? outcome.review.by;
    outcome.reviewDue = asStored({ reviewer, asked: plan ? [plan.goal] : askedOf(task), files: (plan ?? task).files });
    return OK;
  },
};

/** Findings go back to the author while it has tries left. After that the user hears what is still disputed. */
export function takeReview(tx: Transaction, task: Task, { verdict, findings }: EventOf<'reviewed'>): Receipt {
  const { state, result } = task;
  if (state.kind !== 'reviewing' || !result) return IGNORED;
  const { start, commit } = result.changes;
  const review = { by: state.reviewer, start, commit, verdict, findings };
  log(tx, task, `review by ${review.by} (${verdict}): ${findings.join('\n')}`);
  result.review = review;
  if (verdict !== 'failed') {
    task.review = asStored(review);
    noteApiAnswer(tx, task);
  }

  if (verdict === 'changes') tell(tx, task, { kind: 'findings', from: review.by, findings });
  if (verdict === 'changes' && takeTry(task, 'reviews')) {
    markMilestone(tx, task, { kind: 'findings', from: review.by, findings });
    requeue(tx, task);
  } else {
    handIn(tx, task, result);
  }
  return OK;
}

/** A review that nobody awaits any more would only cost money. */
export function dropNeedlessReviews({ state }: Transaction): void {
  for (const outcome of Object.values(state.outcomes)) {
    if (outcome.reviewDue && outcome.summarised && !isWaiting(outcome)) outcome.reviewDue = undefined;
  }
}
