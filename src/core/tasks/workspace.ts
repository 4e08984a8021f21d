import { checkStatusOf, type Verdict } from '../checks/record.ts';
import { holdForBase } from '../checks/rules.ts';
import { checkAction, confinementOfCheck, permissionFor } from '../decisions/permissions.ts';
import type { EventOf, Receipt } from '../events.ts';
import { LIMITS } from '../limits.ts';
import { runtimeOf } from '../machines/queries.ts';
import { holdForMachine } from '../machines/rules.ts';
import { mergeUntapped } from '../merges/queue.ts';
import { announceFailure, finishTask } from '../outcomes/announce.ts';
import { labelOf, markMilestone, publish } from '../posts/publish.ts';
import { isOpposed } from '../reviews/record.ts';
import { hasMoreToDo } from '../runs/mail.ts';
import { asStored, IGNORED, log, OK, type Transaction, teamOf } from '../transaction.ts';
import type { Consent, Task } from './record.ts';
import type { Leftover, Result } from './result.ts';
import { block, doubtClone, moveTo, requeue, startRun, stopAndAsk, tell } from './transitions.ts';

const TRIES = { checks: LIMITS.checkRetries, conflicts: 4, leftovers: 2, reviews: 2 };

export function startCheck(tx: Transaction, task: Task, consent: Consent): void {
  const team = teamOf(tx, task);
  const action = checkAction(team);
  const needsConsent = team.check && confinementOfCheck(runtimeOf(tx.state, task), team, false) === 'forbidden';
  if (needsConsent && !consent) stopAndAsk(tx, task, permissionFor(action, 'check'));
  else moveTo(tx, task, { kind: 'checking', consent, inFlight: needsConsent && consent === 'given' ? [action] : [] });
}

/** Failing work goes back to its member, as does a question about what the commit leaves out. The rest goes on. */
export function applyResult(tx: Transaction, task: Task, { result }: EventOf<'checked'>): Receipt {
  const { changes, verdict, baseVerdict } = result;
  endCheck(task);
  logVerdict(tx, task, verdict);
  // The member has seen that the base fails too, and stands by its work. Another round would change nothing.
  const standsByIt =
    baseVerdict?.failure && task.retryCounts.checks > 0 && task.result?.changes.commit === changes.commit;
  task.result = result;

  const isAsked = askAboutLeftovers(tx, task, result.leftovers);
  if (verdict?.failure) tellFailure(tx, task, verdict, baseVerdict);
  if (verdict?.failure && !standsByIt && takeTry(task, 'checks')) {
    markMilestone(tx, task, { kind: 'check-failed', command: verdict.check ?? '' });
    requeue(tx, task);
  } else if (isAsked || hasMoreToDo(task)) requeue(tx, task);
  else reviewOrHandIn(tx, task, task.result);
  return OK;
}

function reviewOrHandIn(tx: Transaction, task: Task, result: Result): void {
  const { reviewer } = teamOf(tx, task);
  const { start, commit, files } = result.changes;
  if (reviewer && files > 0 && !result.verdict?.failure) {
    if (reviewer === task.member)
      task.result = { ...result, review: { by: reviewer, start, commit, verdict: 'own', findings: [] } };
    else if (task.review?.verdict === 'accept' && task.review.commit === commit)
      task.result = { ...result, review: asStored(task.review) };
    else {
      moveTo(tx, task, { kind: 'reviewing', reviewer });
      return;
    }
  }
  handIn(tx, task, task.result ?? result);
}

/** The work has had its check and its review. */
export function handIn(tx: Transaction, task: Task, result: Result): void {
  if (hasMoreToDo(task)) requeue(tx, task);
  else if (isOpposed(result)) announceFailure(tx, task);
  else if (task.git.mergeInto && result.changes.files > 0) mergeUntapped(tx, task, task.git.mergeInto, result);
  else finishTask(tx, task);
}

export function returnUnfinished(tx: Transaction, task: Task, { files }: EventOf<'unfinished'>): Receipt {
  endCheck(task);
  tell(tx, task, { kind: 'unfinished', files });
  returnConflicts(tx, task, files);
  return OK;
}

export function returnConflicts(tx: Transaction, task: Task, files: string[]): void {
  if (takeTry(task, 'conflicts')) requeue(tx, task);
  else block(tx, task, 'conflict', files.join('\n') || 'git rebase');
}

export function tellFailure(tx: Transaction, task: Task, { check = '', failure }: Verdict, base?: Verdict): void {
  const { conversation } = task;
  conversation.inbox = conversation.inbox.filter(({ body }) => body.kind !== 'check-failed');
  tell(tx, task, {
    kind: 'check-failed',
    command: check,
    output: failure?.output ?? '',
    baseOutput: base?.failure?.output,
  });
}

export function logVerdict(tx: Transaction, task: Task, verdict: Verdict | undefined): void {
  log(tx, task, verdict ? `check ${checkStatusOf(verdict)} on ${verdict.commit}: ${verdict.check}` : 'not checked');
  for (const line of verdict?.failure?.output.split('\n') ?? []) log(tx, task, `| ${line}`);
  if (verdict?.failure?.log) log(tx, task, `the whole output is in ${verdict.failure.log.path}`);
}

/** Uses up one of the times that work may go back for this reason. False if there is none left. */
export function takeTry({ retryCounts }: Task, reason: keyof typeof TRIES): boolean {
  return retryCounts[reason]++ < TRIES[reason];
}

/** Asks once about each. What the member then leaves as it is gets kept, and is named to the user. */
function askAboutLeftovers(tx: Transaction, task: Task, all: Leftover[]): boolean {
  const leftovers = all.filter(({ name }) => !task.git.asked.includes(name));
  if (leftovers.length === 0 || !takeTry(task, 'leftovers')) return false;
  task.git.asked = all.map(({ name }) => name);
  log(tx, task, `not in the commit: ${leftovers.map(({ name, kind }) => `${name} (${kind})`).join(', ')}`);
  tell(tx, task, { kind: 'leftovers', leftovers });
  return true;
}

export function finishPreparing(tx: Transaction, task: Task, event: EventOf<'prepared'>): Receipt {
  const { branch, conflicts, setupFailure } = event;
  const { state, member } = task;
  if (state.kind !== 'preparing') return IGNORED;
  // The member can mend what its own work or a conflict broke, and can do without a setup that the bot only guessed.
  if (setupFailure && teamOf(tx, task).setup && !task.hasRun && conflicts.length === 0) {
    task.git.branch = branch;
    const detail = `$ ${setupFailure.command}\n${setupFailure.output}`;
    if (task.after.some(({ commit }) => commit)) block(tx, task, 'setup', detail);
    else if (task.machine && teamOf(tx, task).baseCheck.verdict?.failure?.cause !== 'setup')
      holdForMachine(tx, task, { kind: 'machine', machine: task.machine, cause: 'setup', detail });
    else holdForBase(tx, task, { cause: 'setup', output: setupFailure.output });
    return OK;
  }
  Object.assign(task.git, { branch, clone: 'ready', pull: [] });
  if (!task.hasRun) task.git.leftOut = event.leftOut || undefined;
  if (conflicts.length > 0) tell(tx, task, { kind: 'conflicts', files: conflicts });
  if (setupFailure) tell(tx, task, { kind: 'setup-failed', ...setupFailure });
  if (state.next === 'work' && member) startRun(tx, task, member);
  else requeue(tx, task, state.next, state.consent);
  return OK;
}

/** The check ran to its end, so it must not be reported as cut off. */
function endCheck({ state }: Task): void {
  if (state.kind === 'checking') state.inFlight = [];
}

export function blockOnFailure(tx: Transaction, task: Task, { detail }: EventOf<'job-failed'>): Receipt {
  doubtClone(task);
  block(tx, task, 'error', detail);
  return OK;
}

export function recordRelease(tx: Transaction, task: Task, { saved, kept, failure }: EventOf<'released'>): Receipt {
  const team = teamOf(tx, task);
  task.git.clone = 'none';
  if (kept) publish(tx, team, { kind: 'work-kept', task: labelOf(task), kept }, { task });
  if (failure) publish(tx, team, { kind: 'clone-kept', task: labelOf(task), detail: failure }, { task });
  else if (saved && task.git.branch && task.state.kind === 'cancelled' && !team.closing) {
    markMilestone(tx, task, { kind: 'work-saved', branch: task.git.branch });
  }
  return OK;
}

export function askForHost(tx: Transaction, task: Task, { host }: EventOf<'host-needed'>): Receipt {
  const { state } = task;
  const isSetup = state.kind === 'preparing';
  const topic = permissionFor({ kind: 'host', host }, isSetup ? 'setup' : 'check');
  return stopAndAsk(tx, task, topic, { next: isSetup ? state.next : 'check' });
}
