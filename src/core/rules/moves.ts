import type { Receipt } from '../events.ts';
import { labelOf, publish } from '../filter/posts.ts';
import { DELAYS } from '../limits.ts';
import { takesSlot } from '../queries.ts';
import type { BlockCause, Subject } from '../records/decision.ts';
import type { MessageBody } from '../records/message.ts';
import type { Task, TaskState } from '../records/task.ts';
import type { Action, Artifact } from '../records/values.ts';
import { log, newId, type Transaction, teamOf } from '../transaction.ts';
import { closeDecision, openDecision } from './decisions.ts';

const ON_THE_WAY_TO_A_CHECK: readonly TaskState[] = ['queued', 'preparing', 'checking'];

export function noStrikes(): Task['strikes'] {
  return { crashes: 0, checks: 0, silences: 0, sends: 0 };
}

export function tell(tx: Transaction, task: Task, body: MessageBody, id: string = newId(tx, 'm')): void {
  task.inbox.push({ id, body });
}

/** Ends whatever the task was running, and withdraws whatever it was asking. */
export function moveTo(tx: Transaction, task: Task, state: TaskState): void {
  endAttempt(tx, task);
  const decision = tx.state.decisions[task.decision ?? ''];
  if (decision) closeDecision(tx, decision);
  // Consent is for one check, of the work as it stood when the user was asked.
  if (task.state === 'checking' || !ON_THE_WAY_TO_A_CHECK.includes(state)) task.checkConsent = undefined;
  task.state = state;
}

export function requeue(tx: Transaction, task: Task, next: Task['next'] = 'work'): void {
  moveTo(tx, task, 'queued');
  task.next = next;
  if (task.watch) tell(tx, task, { kind: 'wait-stopped', command: task.watch.command });
  task.watch = undefined;
}

/** Stops the task's processes so that it can carry on later from where it was. */
export function suspend(tx: Transaction, task: Task): void {
  // A check that is cut off may leave files behind, which preparing clears away.
  if (task.state === 'checking') task.clone = 'unready';
  if (takesSlot(task))
    requeue(tx, task, task.state === 'preparing' ? task.next : task.state === 'checking' ? 'check' : 'work');
  else if (task.parkAt !== undefined) endAttempt(tx, task);
}

export function block(tx: Transaction, task: Task, cause: BlockCause, detail: string, artifacts?: Artifact[]): void {
  log(tx, task, `blocked (${cause}): ${detail}`);
  moveTo(tx, task, 'blocked');
  task.watch = undefined;
  ask(tx, task, { kind: 'blocked', cause, detail, artifacts });
}

/** Waits for a decision with no process. */
export function stopToAsk(tx: Transaction, task: Task, subject: Subject): Receipt {
  moveTo(tx, task, 'waiting');
  return ask(tx, task, subject);
}

/** Waits for a decision, keeping the member's process for a while in case the answer comes quickly. */
export function pauseToAsk(tx: Transaction, task: Task, subject: Subject): Receipt {
  task.state = 'waiting';
  task.parkAt = tx.now + DELAYS.park;
  return ask(tx, task, subject);
}

/** After a decision: the same process goes on if it is still there and has a slot. */
export function carryOn(tx: Transaction, task: Task): void {
  const hasSlot = Object.values(tx.state.tasks).filter(takesSlot).length < tx.state.bot.main.host.maxRunning;
  if (task.parkAt === undefined || !hasSlot) {
    requeue(tx, task);
    return;
  }
  task.state = 'working';
  task.parkAt = undefined;
}

export function reportCutOff(tx: Transaction, task: Task, action: Action): void {
  publish(tx, teamOf(tx, task), { kind: 'cut-off', task: labelOf(task), action }, { task });
}

function ask(tx: Transaction, task: Task, subject: Subject): Receipt {
  task.decision = openDecision(tx, teamOf(tx, task), subject, task.askedBy, task).id;
  return { kind: 'asking', decision: task.decision };
}

function endAttempt(tx: Transaction, task: Task): void {
  task.attempt++;
  task.parkAt = undefined;
  task.step = undefined;
  // An approved action starts at most once, so one that is cut off is reported and never run again unasked.
  for (const action of task.inFlight.splice(0)) {
    reportCutOff(tx, task, action);
    if (task.state !== 'checking') tell(tx, task, { kind: 'cut-off', action });
  }
}
