import { refuse } from '../errors.ts';
import type { EventOf, MergeEvent, Receipt } from '../events.ts';
import { markMilestone, publish } from '../filter/posts.ts';
import { takesSlot } from '../queries.ts';
import type { MessageBody } from '../records/message.ts';
import type { Merge, MergeObstacle, Outcome } from '../records/outcome.ts';
import type { Task } from '../records/task.ts';
import { isFinished } from '../state.ts';
import { find, IGNORED, log, newId, OK, openTeamOf, type Transaction, teamOf } from '../transaction.ts';
import { sendBack } from './checks.ts';
import { openDecision } from './decisions.ts';
import { reopen } from './endings.ts';
import { hasMoreToDo } from './mail.ts';
import { advanceMerge, interruptMerge, mergeOutcome } from './merge-queue.ts';
import { block, requeue, suspend, tell } from './moves.ts';
import { finishTask } from './outcomes.ts';
import { checkAction, permissionFor } from './permissions.ts';

export function mergeTapped(tx: Transaction, event: EventOf<'merge'>): Receipt {
  const outcome = mergeable(tx, event.outcome);
  openTeamOf(tx, outcome);
  if (outcome.merge && outcome.merge.status !== 'refused') refuse({ code: 'already-merging' });
  mergeOutcome(tx, outcome, event.by);
  return OK;
}

export function openPrTapped(tx: Transaction, event: EventOf<'open-pr'>): Receipt {
  const outcome = mergeable(tx, event.outcome);
  if (!outcome.work?.hasRemote) refuse({ code: 'stale-button' });
  if (outcome.pullRequest && outcome.pullRequest.status !== 'failed') refuse({ code: 'already-opening' });
  outcome.pullRequest = { status: 'opening', tap: newId(tx, 'r') };
  return OK;
}

export function prEnded(tx: Transaction, event: EventOf<'pr-ended'>): Receipt {
  const outcome = tx.state.outcomes[event.outcome];
  if (outcome?.pullRequest?.status !== 'opening') return IGNORED;
  outcome.pullRequest = event.result;
  return OK;
}

export function mergeProgressed(tx: Transaction, event: MergeEvent): Receipt {
  const merge = tx.state.merges[event.merge];
  const task = merge && find(tx, 'tasks', merge.task);
  if (!task || merge.attempt !== event.attempt) return IGNORED;
  // A job that fails may have been half-way through the check that the user allowed.
  if (event.type === 'merge-refused') interruptMerge(tx, merge);
  merge.consent = false;
  switch (event.type) {
    case 'combined':
      merge.candidate = { verdict: event.verdict, changes: event.changes };
      advanceMerge(merge, 'landing');
      break;
    case 'tip-moved':
      advanceMerge(merge, 'combining');
      break;
    case 'merge-needs-consent':
      askConsent(tx, merge, task);
      break;
    case 'landed':
      landed(tx, merge, task);
      break;
    case 'merge-refused':
      refuseMerge(tx, merge, event.obstacle);
      break;
    case 'merge-conflicted':
      returnToMember(tx, merge, task);
      break;
    case 'merge-check-failed':
      returnToMember(tx, merge, task, { kind: 'check-failed', command: event.command, output: event.output });
      break;
  }
  return OK;
}

export function refuseMerge(tx: Transaction, merge: Merge, obstacle: MergeObstacle): void {
  const outcome = end(tx, merge);
  const task = find(tx, 'tasks', merge.task);
  if (!outcome) {
    const detail = obstacle.kind === 'error' ? obstacle.detail : `${merge.into}: ${obstacle.kind}`;
    if (task) block(tx, task, 'error', detail);
    return;
  }
  const userId = outcome.merge?.status === 'merging' ? outcome.merge.by.id : outcome.askedBy.id;
  outcome.merge = { status: 'refused', obstacle };
  if (obstacle.kind === 'check-denied') return;
  const view = {
    kind: 'merge-refused',
    title: merge.title,
    obstacle,
    cardId: find(tx, 'posts', outcome.id)?.message?.id,
  } as const;
  // The user tapped and walked away, and now has something to decide.
  publish(tx, teamOf(tx, merge), view, { task, userId, notify: 'decision' });
}

function mergeable(tx: Transaction, id: string): Outcome {
  const outcome = find(tx, 'outcomes', id);
  // In the bot's own repository a merge needs no tap, unless it was refused.
  const isOffered = outcome?.work?.project || outcome?.merge?.status === 'refused';
  return outcome && isOffered ? outcome : refuse({ code: 'stale-button' });
}

function askConsent(tx: Transaction, merge: Merge, task: Task): void {
  const team = teamOf(tx, merge);
  advanceMerge(merge, 'asking');
  const subject = { ...permissionFor(checkAction(team), 'merge'), merge: merge.id };
  const decision = openDecision(tx, team, subject, task.askedBy, task);
  if (!merge.outcome) task.decision = decision.id;
}

function landed(tx: Transaction, merge: Merge, task: Task): void {
  const outcome = end(tx, merge);
  log(tx, task, `merged into ${merge.into}`);
  for (const entry of teamOf(tx, merge).recent) if (outcome?.work?.tasks.includes(entry.number)) entry.unmerged = false;
  if (outcome && !outcome.work?.project) {
    // Nobody tapped, so there is no merge to speak of.
    outcome.merge = undefined;
  } else if (outcome?.merge?.status === 'merging') {
    outcome.merge = { status: 'merged', by: outcome.merge.by, verdict: merge.candidate?.verdict ?? merge.verdict };
  } else if (!outcome) {
    if (hasMoreToDo(task)) requeue(tx, task);
    else finishTask(tx, task, merge.candidate);
  }
}

function returnToMember(
  tx: Transaction,
  merge: Merge,
  task: Task,
  failure?: MessageBody & { kind: 'check-failed' },
): void {
  const cause = failure ? 'check' : 'conflict';
  const outcome = end(tx, merge);
  if (outcome) outcome.merge = { status: 'returned', cause };
  if (outcome && teamOf(tx, merge).closing) return;

  if (!outcome) sendBack(tx, task, cause, failure?.output ?? merge.into);
  else if (isFinished(task)) reopen(tx, task);
  else if (task.state === 'queued' || takesSlot(task)) requeue(tx, task);
  else suspend(tx, task);
  task.pull.push(merge.into);
  if (task.clone === 'ready') task.clone = 'unready';
  tell(tx, task, { kind: 'merge-returned', into: merge.into });
  if (failure) tell(tx, task, failure);
  markMilestone(tx, task, { kind: 'merge-returned', into: merge.into, cause });
}

/** Gives the outcome that was tapped, if the merge came from a tap. */
function end(tx: Transaction, merge: Merge): Outcome | undefined {
  delete tx.state.merges[merge.id];
  return merge.outcome ? find(tx, 'outcomes', merge.outcome) : undefined;
}
