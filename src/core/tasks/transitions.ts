import type { BlockCause, Topic } from '../decisions/record.ts';
import { isOpening } from '../decisions/scopes.ts';
import { joinOrOpen, leaveDecision } from '../decisions/sharing.ts';
import type { Receipt } from '../events.ts';
import { DELAYS } from '../limits.ts';
import { freeSlots } from '../machines/queries.ts';
import { OWN_MACHINE } from '../machines/record.ts';
import { labelOf, publish } from '../posts/publish.ts';
import type { MessageBody, Poll } from '../runs/record.ts';
import { IGNORED, log, newId, type Transaction, teamOf } from '../transaction.ts';
import type { Action, Artifact } from '../values.ts';
import { pollOf, runOf } from './queries.ts';
import type { Consent, Next, Task, TaskState, TaskStateKind } from './record.ts';

/** In these the bot runs git in the clone, which is safe only while nothing of the member's is running. */
const WITHOUT_SANDBOX: readonly TaskStateKind[] = ['preparing', 'checking', 'done', 'cancelled'];

export function noRetries(): Task['retryCounts'] {
  return { crashes: 0, checks: 0, conflicts: 0, leftovers: 0, reviews: 0, silences: 0, sends: 0 };
}

/** After a word from the user, the task gets all its tries again, and may ask again for a host that was denied. */
export function resetLimits(task: Task): void {
  task.retryCounts = noRetries();
  task.grants.deniedHosts = [];
}

/** An approval is for the moment that it was asked in. Says whether there was one that had not been used. */
export function lapseGrants(tx: Transaction, task: Task): boolean {
  const { state, grants, conversation } = task;
  const lapsed = grants.actions.splice(0);
  if (state.kind === 'executing' && !state.isStarted) {
    lapsed.push(state.action);
    requeue(tx, task);
  }
  if (lapsed.length === 0) return false;
  conversation.inbox = conversation.inbox.filter(({ body }) => body.kind !== 'approved' || isOpening(body.action));
  for (const action of lapsed) tell(tx, task, { kind: 'lapsed', action });
  return true;
}

export function tell(tx: Transaction, task: Task, body: MessageBody, id: string = newId(tx, 'm')): void {
  task.conversation.inbox.push({ id, body });
}

/** Changes the task's state. That ends the job that it was running, and withdraws the decision that it had open. */
export function moveTo(tx: Transaction, task: Task, state: TaskState): void {
  endAttempt(tx, task);
  leaveDecision(tx, task);
  const previous = task.state;
  if (previous.kind === 'executing' && previous.isStarted) {
    reportCutOff(tx, task, previous.action);
    tell(tx, task, { kind: 'cut-off', action: previous.action });
  }
  const outcome = previous.kind === 'failing' ? tx.state.outcomes[previous.outcome] : undefined;
  if (outcome) outcome.withdrawn ??= state.kind === 'cancelled' ? 'cancelled' : 'replaced';
  if (WITHOUT_SANDBOX.includes(state.kind)) endSandbox(tx, task);
  task.state = state;
}

/** Ends the task's sandbox with all that runs in it. The member is told which background jobs that cut off. */
export function endSandbox(tx: Transaction, task: Task): void {
  const { generation, jobs } = task.sandbox;
  if (jobs.length > 0) tell(tx, task, { kind: 'jobs-cut-off', commands: [...jobs] });
  task.sandbox = { generation: generation + 1, jobs: [] };
}

/** Ends every process of the task, its background jobs included. It can carry on later. */
export function stopProcesses(tx: Transaction, task: Task): void {
  const { state, sandbox } = task;
  // A `wait` may be for one of those jobs, and would then go on for hours in vain.
  const isInterrupted =
    state.kind === 'polling' ? sandbox.jobs.length > 0 : state.kind === 'executing' && state.isStarted;
  if (isInterrupted) requeue(tx, task);
  else if (state.kind === 'polling') moveTo(tx, task, state);
  else suspend(tx, task);
  if (task.git.clone !== 'none') endSandbox(tx, task);
}

export function startRun(tx: Transaction, task: Task, member: string): void {
  task.hasRun = true;
  moveTo(tx, task, { kind: 'working', run: { member, inFlight: [] } });
}

export function requeue(tx: Transaction, task: Task, next: Next = 'work', consent?: Consent): void {
  const poll = pollOf(task);
  moveTo(tx, task, { kind: 'queued', next, consent });
  if (poll) tell(tx, task, { kind: 'wait-stopped', command: poll.command });
}

/** Ends the task's current job so that it can carry on later. Background jobs go on. */
export function suspend(tx: Transaction, task: Task): void {
  const { state } = task;
  if (state.kind === 'working') {
    requeue(tx, task);
  } else if (state.kind === 'preparing') {
    requeue(tx, task, state.next, state.consent);
  } else if (state.kind === 'checking' || state.kind === 'reviewing') {
    requeue(tx, task, 'check');
  } else if ('held' in state && state.held) {
    endAttempt(tx, task);
    state.held = undefined;
  }
}

export function block(tx: Transaction, task: Task, cause: BlockCause, detail: string, artifacts?: Artifact[]): void {
  log(tx, task, `blocked (${cause}): ${detail}`);
  moveTo(tx, task, { kind: 'blocked', decision: ask(tx, task, { kind: 'blocked', cause, detail, artifacts }) });
}

/** Opens a decision, and ends the task's job. `interrupted` is what to go back to afterwards. */
export function stopAndAsk(
  tx: Transaction,
  task: Task,
  topic: Topic,
  interrupted?: { poll?: Poll; next?: Next },
): Receipt {
  const decision = ask(tx, task, topic);
  moveTo(tx, task, { kind: 'asking', decision, ...interrupted });
  return { kind: 'asking', decision };
}

/** Opens a decision, and keeps the working task's run alive for a while in case the answer comes quickly. */
export function holdAndAsk(tx: Transaction, task: Task, topic: Topic): Receipt {
  if (task.state.kind !== 'working') return IGNORED;
  const decision = ask(tx, task, topic);
  task.state = { kind: 'asking', decision, held: { run: task.state.run, until: tx.now + DELAYS.heldRun } };
  return { kind: 'asking', decision };
}

/** After a decision, the held run goes on if there is a slot for it. Otherwise the task queues for a new one. */
export function continueRun(tx: Transaction, task: Task): void {
  const hasSlot = (freeSlots(tx.state).get(task.machine ?? OWN_MACHINE) ?? 0) > 0;
  const run = runOf(task);
  if (run && hasSlot) task.state = { kind: 'working', run };
  else requeue(tx, task);
}

function ask(tx: Transaction, task: Task, topic: Topic): string {
  // First, so that the task does not leave the very decision that it is about to join.
  leaveDecision(tx, task);
  return joinOrOpen(tx, task, topic).id;
}

export function reportCutOff(tx: Transaction, task: Task, action: Action): void {
  publish(tx, teamOf(tx, task), { kind: 'cut-off', task: labelOf(task), action }, { task });
}

/** An approved action starts at most once. So one that is cut off here is reported, and is not run again unasked. */
function endAttempt(tx: Transaction, task: Task): void {
  task.attempt++;
  const run = runOf(task);
  const inFlight = task.state.kind === 'checking' ? task.state.inFlight : (run?.inFlight ?? []);
  for (const action of inFlight.splice(0)) {
    reportCutOff(tx, task, action);
    if (run) tell(tx, task, { kind: 'cut-off', action });
  }
}

/** After a failure the clone is prepared again, in case it was the cause. That is not worth a background job. */
export function doubtClone(task: Task): void {
  if (task.sandbox.jobs.length === 0) task.git.clone = 'unready';
}
