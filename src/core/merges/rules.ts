import { checkStatusOf, type Verdict } from '../checks/record.ts';
import { noteLandedVerdict } from '../checks/rules.ts';
import { openDecision } from '../decisions/lifecycle.ts';
import { checkAction, permissionFor } from '../decisions/permissions.ts';
import type { Receipt } from '../events.ts';
import { finishTask } from '../outcomes/announce.ts';
import { noteMerged } from '../outcomes/merged.ts';
import type { Outcome } from '../outcomes/record.ts';
import { markMilestone, publish } from '../posts/publish.ts';
import { hasMoreToDo } from '../runs/mail.ts';
import { reopen } from '../tasks/endings.ts';
import { takesSlot } from '../tasks/queries.ts';
import { isFinished, type Task } from '../tasks/record.ts';
import { block, requeue, suspend, tell } from '../tasks/transitions.ts';
import { logVerdict, returnConflicts, takeTry, tellFailure } from '../tasks/workspace.ts';
import { asStored, find, IGNORED, log, OK, type Rules, type Transaction, teamOf } from '../transaction.ts';
import type { Action } from '../values.ts';
import { advanceMerge, interruptMerge } from './queue.ts';
import type { Merge, MergeEvent, MergeObstacle } from './record.ts';
import { finishUndo } from './undo.ts';

export const MERGE_RULES: Rules<MergeEvent> = {
  combined: ifCurrent((_tx, merge, _task, { candidate }) => {
    merge.candidate = candidate;
    advanceMerge(merge, 'landing');
  }),
  'tip-moved': ifCurrent((_tx, merge) => advanceMerge(merge, 'combining')),
  'merge-needs-consent': ifCurrent((tx, merge, task) => askPermission(tx, merge, task, checkAction(teamOf(tx, merge)))),
  'merge-needs-host': ifCurrent((tx, merge, task, { host }) => askPermission(tx, merge, task, { kind: 'host', host })),
  landed: ifCurrent(finishMerge),
  'merge-refused': ifCurrent((tx, merge, _task, { obstacle }) => {
    // The job may have failed half-way through a check that the user allowed.
    interruptMerge(tx, merge);
    refuseMerge(tx, merge, obstacle);
  }),
  'merge-conflicted': ifCurrent((tx, merge, task, { files }) => returnToMember(tx, merge, task, { files })),
  'merge-check-failed': ifCurrent((tx, merge, task, { verdict }) => returnToMember(tx, merge, task, { verdict })),
};

export function refuseMerge(tx: Transaction, merge: Merge, obstacle: MergeObstacle): void {
  const outcome = endMerge(tx, merge);
  const task = find(tx, 'tasks', merge.task);
  if (!outcome) {
    const detail = obstacle.kind === 'error' ? obstacle.detail : `${merge.into}: ${obstacle.kind}`;
    if (task) block(tx, task, 'error', detail);
    return;
  }
  const step = merge.reverts ? 'undo' : 'merge';
  const tapped = outcome[step];
  const userId = tapped && 'by' in tapped ? tapped.by.id : outcome.askedBy.id;
  const isTold = obstacle.kind !== 'check-denied' && !outcome.withdrawn;
  const cardId = find(tx, 'posts', outcome.id)?.message?.id;
  const view = { kind: 'merge-refused', title: merge.title, obstacle, cardId, isUndo: merge.reverts && true } as const;
  // The user may have left after tapping, so this notifies.
  const notice = isTold ? publish(tx, teamOf(tx, merge), view, { task, userId, notify: 'decision' }).id : undefined;
  outcome[step] = { status: 'refused', obstacle, notice };
}

function askPermission(tx: Transaction, merge: Merge, task: Task, action: Action): void {
  const team = teamOf(tx, merge);
  advanceMerge(merge, 'asking');
  const topic = { ...permissionFor(action, 'merge'), merge: merge.id };
  const decision = openDecision(tx, team, topic, task.askedBy, task);
  if (!merge.outcome && task.state.kind === 'merging') task.state.decision = decision.id;
}

function finishMerge(tx: Transaction, merge: Merge, task: Task): void {
  const outcome = endMerge(tx, merge);
  const team = teamOf(tx, merge);
  const { verdict, unsigned, changes } = merge.candidate ?? {};
  if (merge.into === team.base) noteLandedVerdict(tx, team, verdict && asStored(verdict));
  if (outcome && merge.reverts) {
    finishUndo(tx, merge, outcome, task);
    return;
  }
  log(tx, task, `merged into ${merge.into}`);
  if (!outcome) {
    task.git.isResolving = undefined;
    if (hasMoreToDo(task)) requeue(tx, task);
    else finishTask(tx, task, merge.candidate && asStored(merge.candidate));
    return;
  }
  noteMerged(tx, outcome);
  Object.assign(outcome, { recheck: undefined, withdrawn: undefined, unsigned: unsigned ?? outcome.unsigned });
  const by = outcome.merge?.status === 'merging' ? outcome.merge.by : outcome.askedBy;
  const landed = changes?.files ? { before: changes.start, after: changes.commit } : undefined;
  outcome.merge = { status: 'merged', by, check: checkStatusOf(verdict), landed };
  // Nobody tapped, so the card tells only of the commit that landed.
  if (!outcome.work?.project) outcome.verdict = verdict && asStored(verdict);
}

/** For `files` that conflict, or for a `verdict` that the combination fails. */
function returnToMember(
  tx: Transaction,
  merge: Merge,
  task: Task,
  { files, verdict }: { files?: string[]; verdict?: Verdict },
): void {
  if (merge.reverts) {
    refuseMerge(
      tx,
      merge,
      verdict?.failure ? { kind: 'check', failure: verdict.failure } : { kind: 'conflict', files: files ?? [] },
    );
    return;
  }
  const cause = verdict ? 'check' : 'conflict';
  const outcome = endMerge(tx, merge);
  if (verdict) logVerdict(tx, task, verdict);
  if (outcome) outcome.merge = { status: 'returned', cause, files };
  if (outcome && teamOf(tx, merge).closing) return;

  if (!outcome) {
    task.git.isResolving = true;
    if (files) returnConflicts(tx, task, files);
    // With no tries left, the combination is checked as the task's own work, which puts its failure to the user.
    else requeue(tx, task, takeTry(task, 'checks') ? 'work' : 'check');
  } else if (isFinished(task)) reopen(tx, task);
  else if (task.state.kind === 'queued' || task.state.kind === 'failing' || takesSlot(task)) requeue(tx, task);
  else suspend(tx, task);

  task.git.pull.push(merge.into);
  if (task.git.clone === 'ready') task.git.clone = 'unready';
  tell(tx, task, { kind: 'merge-returned', into: merge.into });
  if (verdict) tellFailure(tx, task, verdict);
  markMilestone(tx, task, { kind: 'merge-returned', into: merge.into, cause, files });
}

/** Gives the outcome that was tapped, if the merge came from a tap. */
function endMerge(tx: Transaction, merge: Merge): Outcome | undefined {
  delete tx.state.merges[merge.id];
  return merge.outcome ? find(tx, 'outcomes', merge.outcome) : undefined;
}

/** Drops the events of a stale job. */
function ifCurrent<E extends MergeEvent>(
  rule: (tx: Transaction, merge: Merge, task: Task, event: E) => void,
): (tx: Transaction, event: E) => Receipt {
  return (tx, event) => {
    const merge = tx.state.merges[event.merge];
    const task = merge && find(tx, 'tasks', merge.task);
    if (!task || merge.attempt !== event.attempt) return IGNORED;
    rule(tx, merge, task, event);
    // Consent covers one check, and the job that had it is over.
    merge.consent = false;
    return OK;
  };
}
