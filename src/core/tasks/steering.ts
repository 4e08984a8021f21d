import { closeDecision } from '../decisions/lifecycle.ts';
import { leaveDecision } from '../decisions/sharing.ts';
import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { readWords, within } from '../parse-input.ts';
import { takeUserAnswer } from '../runs/questions.ts';
import { talkToLead } from '../talks/rules.ts';
import { resolveMember } from '../teams/queries.ts';
import { find, log, openTeamOf, type Transaction, teamOf } from '../transaction.ts';
import type { StoredFile, User } from '../values.ts';
import { cancelTask, isLanding, reopen } from './endings.ts';
import { stoppedPredecessors } from './predecessors.ts';
import { decisionOf, isStuck, pollOf, taskOf } from './queries.ts';
import { isFinished, type Task } from './record.ts';
import { lapseGrants, requeue, resetLimits, tell } from './transitions.ts';

export function namedTask(tx: Transaction, { task }: { task: string }): Task {
  return find(tx, 'tasks', task) ?? refuse({ code: 'unknown-task', typed: `#${task.split('-').at(-1)}` });
}

export function say(tx: Transaction, event: EventOf<'say'>): Receipt {
  const team = openTeamOf(tx, event);
  if (!event.member?.trim()) return talkToLead(tx, team, event.by, event.text, event.files, event.about);
  const { name } = resolveMember(team, event.member);
  const task = taskOf(tx.state, team.id, name) ?? refuse({ code: 'member-idle', name });
  return relay(tx, task, event.by, event.text, event.files);
}

/** What is written in the thread of a task that has asked a question is the answer to it. */
export function takeMessage(tx: Transaction, { by, text, files, ...event }: EventOf<'message'>): Receipt {
  const task = namedTask(tx, event);
  const decision = decisionOf(tx.state, task);
  if (decision?.topic.kind !== 'question' || decision.withLead) return relay(tx, task, by, text, files);

  const answer = readWords(text, files);
  log(tx, task, `${by.name} answered: ${answer}`);
  closeDecision(tx, decision, { choice: 'reply', by, text: answer });
  takeUserAnswer(tx, task, decision.id, decision.topic.question, answer);
  attach(tx, task, files);
  return { kind: 'relayed', team: task.team, number: task.number, member: task.member, state: 'working' };
}

/** Gets the user's words to the member, whatever state its task is in. */
export function relay(tx: Transaction, task: Task, by: User, typed: string, files: StoredFile[]): Receipt {
  openTeamOf(tx, task);
  const text = readWords(typed, files);
  within('unreadMessages', task.conversation.inbox.length + 1);
  const { number } = task;
  // A message does not start a task whose predecessors stopped: only Retry does. So the task counts as queued.
  const state = task.state.kind === 'blocked' && stoppedPredecessors(task).length > 0 ? 'queued' : task.state.kind;
  log(tx, task, `from ${by.name}: ${text}`);

  const lapsed = lapseGrants(tx, task);
  // What comes of the user's own words is theirs to see and to push.
  task.isScheduled = undefined;
  for (const followed of Object.values(tx.state.pullRequests))
    if (followed.task === task.id) followed.fixing = undefined;
  if (state === 'blocked') leaveDecision(tx, task, { choice: 'reply', by, text });
  if (isFinished(task)) task.askedBy = by;
  if (isFinished(task)) reopen(tx, task);
  else if (state === 'polling' || state === 'failing' || state === 'blocked') requeue(tx, task);
  resetLimits(task);
  tell(tx, task, { kind: 'user', text, files });
  return { kind: 'relayed', team: task.team, number, member: task.member, state, lapsed };
}

export function attach(tx: Transaction, task: Task, files: StoredFile[]): void {
  if (files.length > 0) tell(tx, task, { kind: 'user', text: '', files });
}

export function cancel(tx: Transaction, task: Task, by: User): Receipt {
  teamOf(tx, task);
  if (isFinished(task) || isLanding(tx, task))
    refuse({ code: 'wrong-state', number: task.number, state: task.state.kind });
  const inWait = pollOf(task) !== undefined;
  log(tx, task, `cancelled by ${by.name}`);
  cancelTask(tx, task);
  return { kind: 'cancelled', number: task.number, inWait };
}

export function retry(tx: Transaction, task: Task, by: User): Receipt {
  openTeamOf(tx, task);
  if (!isStuck(task) && task.state.kind !== 'cancelled')
    refuse({ code: 'wrong-state', number: task.number, state: task.state.kind });
  log(tx, task, `retried by ${by.name}`);
  leaveDecision(tx, task, { choice: 'retry', by });
  if (task.state.kind === 'cancelled') reopen(tx, task);
  else unblock(tx, task);
  if (task.conversation.session) tell(tx, task, { kind: 'retry' });
  return { kind: 'retried', team: task.team, number: task.number };
}

function unblock(tx: Transaction, task: Task): void {
  for (const predecessor of stoppedPredecessors(task)) predecessor.status = 'waived';
  resetLimits(task);
  requeue(tx, task);
}
