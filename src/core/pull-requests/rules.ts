import { openDecision, withdrawDecisions } from '../decisions/lifecycle.ts';
import type { Tap, Topic } from '../decisions/record.ts';
import { refuse } from '../errors.ts';
import type { Receipt } from '../events.ts';
import { LIMITS } from '../limits.ts';
import { noteMerged } from '../outcomes/merged.ts';
import { openOutcomes } from '../outcomes/queries.ts';
import type { Outcome } from '../outcomes/record.ts';
import { isWaiting } from '../outcomes/record.ts';
import { markMilestone } from '../posts/publish.ts';
import type { State } from '../state.ts';
import { cancelTask, isLanding, reopen } from '../tasks/endings.ts';
import { openTasks } from '../tasks/queries.ts';
import { isFinished } from '../tasks/record.ts';
import { namedTask, relay } from '../tasks/steering.ts';
import { tell } from '../tasks/transitions.ts';
import type { Rules, Transaction } from '../transaction.ts';
import { asStored, find, IGNORED, OK, teamOf } from '../transaction.ts';
import { workOnPullRequest } from './branches.ts';
import { markHandled } from './pushes.ts';
import type { FixCause, FollowStatus, PullRequest, PullRequestEvent, Reading } from './record.ts';
import { fixCause, noTries } from './record.ts';

const FIXES_FOR_A_CAUSE = 2;

type Asked = Extract<Topic, { kind: 'pr-green' | 'pr-stuck' }>;

export const PULL_REQUEST_RULES: Rules<PullRequestEvent> = {
  'pr-read': ifFollowed((tx, followed, { reading }) => {
    followed.refusal = undefined;
    if (reading.state !== 'open') stopFollowing(tx, followed, reading.state);
    else
      followed.latest = { ...reading, comments: reading.comments.filter(({ id }) => !followed.handled.includes(id)) };
  }),
  'pr-unreadable': ifFollowed((_tx, followed, { detail }) => {
    followed.refusal = detail;
  }),
  'pr-merge-ended': ifFollowed((tx, followed, { head, refusal }) => {
    if (followed.merging !== head) return;
    followed.merging = undefined;
    if (refusal === undefined) stopFollowing(tx, followed, 'merged');
    else if (followed.latest)
      openDecision(tx, teamOf(tx, followed), { ...green(followed, followed.latest), refusal }, followed.askedBy);
  }),
};

/** Sends what is wrong with a pull request back to its member, and asks the user when it is green or nothing helps. */
export function reviewPullRequests(tx: Transaction): void {
  for (const followed of Object.values(tx.state.pullRequests)) {
    if (teamOf(tx, followed).closing && !followed.merging) stopFollowing(tx, followed, 'left');
    else showStatus(tx, followed, followed.merging ? 'merging' : advance(tx, followed));
  }
}

function advance(tx: Transaction, followed: PullRequest): FollowStatus {
  const { latest, refusal } = followed;
  if (isBeingWorkedOn(tx.state, followed)) return ask(tx, followed, 'fixing');
  if (followed.fixing) {
    const report = find(tx, 'tasks', followed.task)?.report?.summary ?? '';
    followed.unfixed = { head: latest?.head ?? followed.pushed, report };
    followed.fixing = undefined;
  }
  if (refusal)
    return ask(tx, followed, 'stuck', { ...about(followed), kind: 'pr-stuck', cause: 'unreadable', detail: refusal });
  if (!latest) return ask(tx, followed, 'waiting');

  const causes = causesOf(latest);
  const [cause] = causes;
  if (!cause)
    return latest.ci === 'pending' || latest.isDraft
      ? ask(tx, followed, 'waiting')
      : ask(tx, followed, 'green', green(followed, latest));
  const report = followed.unfixed?.head === latest.head ? followed.unfixed.report : undefined;
  const spent = causes.find((each) => followed.tries[each] >= FIXES_FOR_A_CAUSE);
  const hasRoom = openTasks(tx.state, followed.team).length < LIMITS.openTasks;
  if (report === undefined && !spent) return hasRoom ? startFix(tx, followed, latest) : 'waiting';
  const stuck = { ...about(followed), kind: 'pr-stuck', cause: spent ?? cause, report } as const;
  return ask(tx, followed, 'stuck', { ...stuck, detail: detailOf(latest, stuck.cause) });
}

function causesOf({ conflicts, ci, comments }: Reading): FixCause[] {
  const holds = { conflict: conflicts, ci: ci === 'failed', review: comments.length > 0 };
  return fixCause.options.filter((cause) => holds[cause]);
}

function detailOf({ failures, comments, base }: Reading, cause: FixCause): string {
  if (cause === 'ci') return failures.map(({ name, output }) => `${name}:\n${output}`).join('\n');
  return cause === 'review' ? comments.map(({ author, text }) => `${author}: ${text}`).join('\n') : base;
}

function isBeingWorkedOn({ tasks, outcomes }: State, { task: id, place }: PullRequest): boolean {
  const task = tasks[id];
  const isPending = (outcome: Outcome): boolean => outcome.work?.onto?.url === place.url && isWaiting(outcome);
  return (!!task && !isFinished(task)) || Object.values(outcomes).some(isPending);
}

function startFix(tx: Transaction, followed: PullRequest, latest: Reading): FollowStatus {
  const task = find(tx, 'tasks', followed.task);
  if (!task) return 'waiting';
  const { failures, comments, conflicts, base } = asStored(latest);
  const causes = causesOf(latest);
  for (const cause of causes) followed.tries[cause]++;
  followed.fixing = { comments: comments.map(({ id }) => id) };
  workOnPullRequest(teamOf(tx, task), task, asStored(followed.place), conflicts ? base : undefined);
  reopen(tx, task);
  tell(tx, task, { kind: 'pull-request', failures, comments, conflictsWith: conflicts ? base : undefined });
  markMilestone(tx, task, { kind: 'pr-fix', causes });
  return ask(tx, followed, 'fixing');
}

/** Keeps one decision open for what the pull request needs now. A state that the user has dismissed is not raised again. */
function ask(tx: Transaction, followed: PullRequest, status: FollowStatus, topic?: Asked): FollowStatus {
  const cause = topic?.kind === 'pr-stuck' ? topic.cause : topic?.kind;
  const asked = cause && `${cause} ${followed.latest?.head}`;
  if (asked === followed.asked) return status;
  followed.asked = asked;
  const team = teamOf(tx, followed);
  withdrawDecisions(tx, team, (open) => 'pullRequest' in open && open.pullRequest === followed.id);
  if (topic) openDecision(tx, team, topic, followed.askedBy);
  return status;
}

function about({ id, title, place }: PullRequest): Pick<Asked, 'pullRequest' | 'title' | 'number' | 'url'> {
  return { pullRequest: id, title, number: place.number, url: place.url };
}

function green(followed: PullRequest, { head, base, ci, unverified }: Reading): Asked & { kind: 'pr-green' } {
  const facts = {
    head,
    base,
    hasCi: ci === 'passed',
    isOwnHead: head === followed.pushed,
    unverified: [...unverified],
  };
  return { ...about(followed), kind: 'pr-green', ...facts };
}

export function decidePullRequest(
  tx: Transaction,
  topic: Asked,
  { choice, by, text, files }: Tap,
): Receipt | undefined {
  const followed = tx.state.pullRequests[topic.pullRequest] ?? refuse({ code: 'stale-button' });
  if (choice === 'reply') return relay(tx, namedTask(tx, followed), by, text, files);
  if (choice === 'merge-pr' && topic.kind === 'pr-green') followed.merging = topic.head;
  if (choice === 'retry')
    Object.assign(followed, { tries: noTries(), unfixed: undefined, asked: undefined, refusal: undefined });
  if (choice === 'dismiss' && topic.kind === 'pr-stuck' && topic.cause === 'review') {
    markHandled(followed, followed.latest?.comments.map(({ id }) => id) ?? []);
  }
  return undefined;
}

function stopFollowing(tx: Transaction, followed: PullRequest, status: 'merged' | 'closed' | 'left'): void {
  const team = teamOf(tx, followed);
  const task = find(tx, 'tasks', followed.task);
  const outcome = find(tx, 'outcomes', followed.outcome);
  ask(tx, followed, status);
  showStatus(tx, followed, status);
  delete tx.state.pullRequests[followed.id];
  if (outcome && status === 'merged') noteMerged(tx, outcome);
  if (task && followed.fixing && !isFinished(task) && !isLanding(tx, task)) cancelTask(tx, task);
  if (task) {
    const pull = task.git.pull.filter((name) => !task.git.copies?.some(({ branch }) => branch === name));
    Object.assign(task.git, { pull, onto: undefined, copies: undefined, base: team.implicit ? team.base : undefined });
  }
  // What was to be pushed to it is an ordinary result again.
  for (const { work, pullRequest } of openOutcomes(tx.state, team.id)) {
    if (work?.onto?.url !== followed.place.url || pullRequest?.status === 'opening') continue;
    Object.assign(work, { onto: undefined, base: team.base, isStale: true });
  }
}

function showStatus(tx: Transaction, followed: PullRequest, now: FollowStatus): void {
  const shown = find(tx, 'outcomes', followed.outcome)?.pullRequest;
  if (shown?.status === 'followed') shown.now = now;
}

function ifFollowed<E extends PullRequestEvent>(
  rule: (tx: Transaction, followed: PullRequest, event: E) => void,
): (tx: Transaction, event: E) => Receipt {
  return (tx, event) => {
    const followed = tx.state.pullRequests[event.pullRequest];
    if (!followed) return IGNORED;
    rule(tx, followed, event);
    return OK;
  };
}
