import type { Receipt } from '../events.ts';
import { labelOf, publish } from '../filter/posts.ts';
import { DELAYS } from '../limits.ts';
import { takesSlot } from '../queries.ts';
import type { BlockCause, Subject } from '../records/decision.ts';
import type { MessageBody } from '../records/message.ts';
import type { Task, TaskState } from '../records/task.ts';
import type { Action, Artifact } from '../records/values.ts';
import { log, newId, type Turn, teamOf } from '../turn.ts';
import { closeDecision, openDecision } from './decisions.ts';

const ON_THE_WAY_TO_A_CHECK: readonly TaskState[] = ['queued', 'preparing', 'checking'];

export function noStrikes(): Task['strikes'] {
  return { crashes: 0, checks: 0, silences: 0, sends: 0 };
}

export function tell(turn: Turn, task: Task, body: MessageBody, id: string = newId(turn, 'm')): void {
  task.inbox.push({ id, body });
}

/** Ends whatever the task was running, and withdraws whatever it was asking. */
export function moveTo(turn: Turn, task: Task, state: TaskState): void {
  endAttempt(turn, task);
  const decision = turn.state.decisions[task.decision ?? ''];
  if (decision) closeDecision(turn, decision);
  // Consent is for one check, of the work as it stood when the user was asked.
  if (task.state === 'checking' || !ON_THE_WAY_TO_A_CHECK.includes(state)) task.checkConsent = undefined;
  task.state = state;
}

export function requeue(turn: Turn, task: Task, next: Task['next'] = 'work'): void {
  moveTo(turn, task, 'queued');
  task.next = next;
  if (task.watch) tell(turn, task, { kind: 'wait-stopped', command: task.watch.command });
  task.watch = undefined;
}

/** Stops the task's processes so that it can carry on later from where it was. */
export function suspend(turn: Turn, task: Task): void {
  // A check that is cut off may leave files behind, which preparing clears away.
  if (task.state === 'checking') task.clone = 'unready';
  if (takesSlot(task))
    requeue(turn, task, task.state === 'preparing' ? task.next : task.state === 'checking' ? 'check' : 'work');
  else if (task.parkAt !== undefined) endAttempt(turn, task);
}

export function block(turn: Turn, task: Task, cause: BlockCause, detail: string, artifacts?: Artifact[]): void {
  log(turn, task, `blocked (${cause}): ${detail}`);
  moveTo(turn, task, 'blocked');
  task.watch = undefined;
  ask(turn, task, { kind: 'blocked', cause, detail, artifacts });
}

/** Waits for a decision with no process. */
export function stopToAsk(turn: Turn, task: Task, subject: Subject): Receipt {
  moveTo(turn, task, 'waiting');
  return ask(turn, task, subject);
}

/** Waits for a decision, keeping the member's process for a while in case the answer comes quickly. */
export function pauseToAsk(turn: Turn, task: Task, subject: Subject): Receipt {
  task.state = 'waiting';
  task.parkAt = turn.now + DELAYS.park;
  return ask(turn, task, subject);
}

/** After a decision: the same process goes on if it is still there and has a slot. */
export function carryOn(turn: Turn, task: Task): void {
  const hasSlot = Object.values(turn.state.tasks).filter(takesSlot).length < turn.state.bot.main.host.maxRunning;
  if (task.parkAt === undefined || !hasSlot) {
    requeue(turn, task);
    return;
  }
  task.state = 'working';
  task.parkAt = undefined;
}

export function reportCutOff(turn: Turn, task: Task, action: Action): void {
  publish(turn, teamOf(turn, task), { kind: 'cut-off', task: labelOf(task), action }, { task });
}

function ask(turn: Turn, task: Task, subject: Subject): Receipt {
  task.decision = openDecision(turn, teamOf(turn, task), subject, task.askedBy, task).id;
  return { kind: 'asking', decision: task.decision };
}

function endAttempt(turn: Turn, task: Task): void {
  task.attempt++;
  task.parkAt = undefined;
  task.step = undefined;
  // An approved action starts at most once, so one that is cut off is reported and never run again unasked.
  for (const action of task.inFlight.splice(0)) {
    reportCutOff(turn, task, action);
    if (task.state !== 'checking') tell(turn, task, { kind: 'cut-off', action });
  }
}
