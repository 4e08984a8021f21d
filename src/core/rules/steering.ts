import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { within } from '../parse-input.ts';
import { resolveMember, taskOf } from '../queries.ts';
import type { Task } from '../records/task.ts';
import type { StoredFile, User } from '../records/values.ts';
import { isFinished } from '../state.ts';
import { find, log, OK, openTeamOf, type Transaction, teamOf } from '../transaction.ts';
import { closeDecision } from './decisions.ts';
import { cancelTask, isLanding, reopen } from './endings.ts';
import { noStrikes, requeue, tell } from './moves.ts';
import { stoppedPredecessors } from './predecessors.ts';
import { userAnswered } from './questions.ts';
import { readWords, talkToLead } from './talk.ts';

export function namedTask(tx: Transaction, { task }: { task: string }): Task {
  return find(tx, 'tasks', task) ?? refuse({ code: 'unknown-task', typed: `#${task.split('-').at(-1)}` });
}

export function say(tx: Transaction, event: EventOf<'say'>): Receipt {
  const team = openTeamOf(tx, event);
  if (!event.member?.trim()) return talkToLead(tx, team, event.by, event.text, event.files);
  const { name } = resolveMember(team, event.member);
  const task = taskOf(tx.state, team.id, name) ?? refuse({ code: 'member-idle', name });
  return relay(tx, task, event.by, event.text, event.files);
}

/** What is written in the thread of a task that has asked a question is the answer to it. */
export function message(tx: Transaction, { by, text, files, ...event }: EventOf<'message'>): Receipt {
  const task = namedTask(tx, event);
  const decision = tx.state.decisions[task.decision ?? ''];
  if (decision?.subject.kind !== 'question' || decision.withLead) return relay(tx, task, by, text, files);

  const answer = readWords(text, files);
  log(tx, task, `${by.name} answered: ${answer}`);
  closeDecision(tx, decision, { choice: 'reply', by, text: answer });
  userAnswered(tx, task, decision.id, decision.subject.question, answer);
  attach(tx, task, files);
  return { kind: 'relayed', number: task.number, member: task.member, state: 'working' };
}

/** Gets the user's words to the member, whatever state its task is in. */
export function relay(tx: Transaction, task: Task, by: User, typed: string, files: StoredFile[]): Receipt {
  openTeamOf(tx, task);
  const text = readWords(typed, files);
  within('unreadMessages', task.inbox.length + 1);
  const { number } = task;
  // Only Retry starts a task without its predecessors. Words wait for it, as they do for a queued one.
  const state = task.state === 'blocked' && stoppedPredecessors(task).length > 0 ? 'queued' : task.state;
  log(tx, task, `from ${by.name}: ${text}`);

  const decision = tx.state.decisions[task.decision ?? ''];
  if (decision && state === 'blocked') closeDecision(tx, decision, { choice: 'reply', by, text });
  if (isFinished(task)) task.askedBy = by;
  if (isFinished(task)) reopen(tx, task);
  else if (state === 'watching' || (task.state === 'blocked' && !task.decision)) requeue(tx, task);
  task.strikes = noStrikes();
  tell(tx, task, { kind: 'user', text, files });
  return { kind: 'relayed', number, member: task.member, state };
}

export function attach(tx: Transaction, task: Task, files: StoredFile[]): void {
  if (files.length > 0) tell(tx, task, { kind: 'user', text: '', files });
}

export function cancel(tx: Transaction, task: Task, by: User): Receipt {
  teamOf(tx, task);
  if (isFinished(task) || isLanding(tx, task)) refuse({ code: 'wrong-state', number: task.number, state: task.state });
  const watched = task.watch !== undefined;
  log(tx, task, `cancelled by ${by.name}`);
  cancelTask(tx, task);
  return { kind: 'cancelled', number: task.number, watched };
}

export function retry(tx: Transaction, task: Task, by: User): Receipt {
  openTeamOf(tx, task);
  if (task.state !== 'blocked' && task.state !== 'cancelled')
    refuse({ code: 'wrong-state', number: task.number, state: task.state });
  log(tx, task, `retried by ${by.name}`);
  const decision = tx.state.decisions[task.decision ?? ''];
  if (decision) closeDecision(tx, decision, { choice: 'retry', by });
  if (task.state === 'cancelled') reopen(tx, task);
  else unblock(tx, task);
  if (task.session) tell(tx, task, { kind: 'retry' });
  return OK;
}

function unblock(tx: Transaction, task: Task): void {
  for (const predecessor of stoppedPredecessors(task)) predecessor.status = 'waived';
  task.strikes = noStrikes();
  requeue(tx, task);
}
