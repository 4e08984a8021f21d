import type { Outcome } from '../outcomes/record.ts';
import { isOpposed } from '../reviews/record.ts';
import type { Task } from '../tasks/record.ts';
import type { Transaction } from '../transaction.ts';
import { asStored, newId } from '../transaction.ts';
import { pullRequestOn } from './branches.ts';
/** A result for a pull request is pushed to it instead of merged. A fix that passes and raises no flag needs no tap. */
export function bindToPullRequest(tx: Transaction, outcome: Outcome, task: Task): void {
  const { work } = outcome;
  const followed = pullRequestOn(tx.state, outcome.team, work?.branch ?? task.git.branch);
  const place = followed?.place ?? task.git.onto;
  if (work && place && !work.isOwnBase) work.onto = asStored(place);
  if (!followed?.fixing || isOpposed(outcome) || (work && !work.onto)) return;

  // A plan's result always has all the plan's changes, so the task's own says what the fix is.
  const { changes, flags = [] } = task.result ?? {};
  if (!work || !changes?.files || work.commit === followed.pushed) {
    Object.assign(outcome, { work: undefined, isQuiet: true, summarised: true });
  } else if (flags.length === 0 && outcome.leftovers.length === 0) {
    Object.assign(outcome, { isQuiet: true, pullRequest: { status: 'opening', tap: newId(tx, 'r') } });
  }
}
