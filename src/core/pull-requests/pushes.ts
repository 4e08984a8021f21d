import { LIMITS } from '../limits.ts';
import { acceptHeldTask } from '../outcomes/merged.ts';
import { isWaiting, type Outcome } from '../outcomes/record.ts';
import { markMilestone } from '../posts/publish.ts';
import { reopen } from '../tasks/endings.ts';
import { openTasks } from '../tasks/queries.ts';
import { isFinished } from '../tasks/record.ts';
import { tell } from '../tasks/transitions.ts';
import type { Transaction } from '../transaction.ts';
import { asStored, find, newId } from '../transaction.ts';
import type { PullRequestPlace } from '../values.ts';
import { workOnPullRequest } from './branches.ts';
import type { PullRequest } from './record.ts';
import { noTries } from './record.ts';

const HANDLED_KEPT = 1000;

/** The outcome's commit is now the head of a pull request, which the bot follows from here on. */
export function follow(tx: Transaction, outcome: Outcome, place: PullRequestPlace): void {
  const { id, work, title, askedBy } = outcome;
  const team = tx.state.teams[outcome.team];
  const task = outcome.task ? find(tx, 'tasks', outcome.task) : undefined;
  if (!team || team.closing || !task || !work) {
    outcome.pullRequest = { status: 'opened', url: place.url };
    return;
  }
  acceptHeldTask(tx, outcome);
  workOnPullRequest(team, task, asStored(place));

  const isSame = (other: PullRequest): boolean => other.team === team.id && other.place.url === place.url;
  const known = Object.values(tx.state.pullRequests).find(isSame);
  outcome.pullRequest = known
    ? { status: 'added', url: place.url }
    : { status: 'followed', url: place.url, now: 'waiting' };
  if (!known) {
    const followed = newId(tx, 'u');
    const facts = {
      team: team.id,
      task: task.id,
      outcome: id,
      title,
      askedBy,
      place,
      branch: work.branch,
      pushed: work.commit,
    };
    tx.state.pullRequests[followed] = { id: followed, ...asStored(facts), tries: noTries(), handled: [] };
    return;
  }
  markHandled(known, known.fixing?.comments ?? []);
  // A reading may have seen this push before it was reported.
  const replaced = [known.latest?.head, known.pushed].find((head) => head && head !== work.commit);
  Object.assign(known, { task: task.id, branch: work.branch, pushed: work.commit, replaced });
  Object.assign(known, { latest: undefined, fixing: undefined, unfixed: undefined });
}

/** Another try would be refused as well, so the member takes in what others have pushed. False if it cannot now. */
export function returnToCatchUp(tx: Transaction, outcome: Outcome): boolean {
  const team = tx.state.teams[outcome.team];
  const task = outcome.task ? find(tx, 'tasks', outcome.task) : undefined;
  if (!team || team.closing || !task?.git.onto || !isFinished(task) || !isWaiting(outcome)) return false;
  if (openTasks(tx.state, team.id).length >= LIMITS.openTasks) return false;
  Object.assign(outcome, { pullRequest: undefined, summarised: true });
  reopen(tx, task);
  tell(tx, task, { kind: 'pull-request', failures: [], comments: [], isBehind: true });
  markMilestone(tx, task, { kind: 'pr-behind' });
  return true;
}

export function markHandled(followed: PullRequest, ids: string[]): void {
  followed.handled = [...followed.handled, ...ids].slice(-HANDLED_KEPT);
  if (followed.latest) followed.latest.comments = followed.latest.comments.filter(({ id }) => !ids.includes(id));
}
