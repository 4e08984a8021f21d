import type { EventOf, Receipt } from '../events.ts';
import { resolveMember, taskOf } from '../queries.ts';
import type { Task } from '../records/task.ts';
import type { StoredFile, User } from '../records/values.ts';
import { refuse } from '../refusals.ts';
import { isFinished } from '../state.ts';
import { find, log, OK, openTeamOf, type Turn, teamOf } from '../turn.ts';
import { within } from '../typed.ts';
import { closeDecision } from './decisions.ts';
import { cancelTask, isLanding, reopen } from './endings.ts';
import { noStrikes, requeue, tell } from './moves.ts';
import { stoppedPredecessors } from './predecessors.ts';
import { userAnswered } from './questions.ts';
import { readWords, talkToLead } from './talk.ts';

export function namedTask(turn: Turn, { task }: { task: string }): Task {
  return find(turn, 'tasks', task) ?? refuse({ code: 'unknown-task', typed: `#${task.split('-').at(-1)}` });
}

export function say(turn: Turn, event: EventOf<'say'>): Receipt {
  const team = openTeamOf(turn, event);
  if (!event.member?.trim()) return talkToLead(turn, team, event.by, event.text, event.files);
  const { name } = resolveMember(team, event.member);
  const task = taskOf(turn.state, team.id, name) ?? refuse({ code: 'member-idle', name });
  return relay(turn, task, event.by, event.text, event.files);
}

/** What is written in the thread of a task that has asked a question is the answer to it. */
export function message(turn: Turn, { by, text, files, ...event }: EventOf<'message'>): Receipt {
  const task = namedTask(turn, event);
  const decision = turn.state.decisions[task.decision ?? ''];
  if (decision?.subject.kind !== 'question' || decision.withLead) return relay(turn, task, by, text, files);

  const answer = readWords(text, files);
  log(turn, task, `${by.name} answered: ${answer}`);
  closeDecision(turn, decision, { choice: 'reply', by, text: answer });
  userAnswered(turn, task, decision.id, decision.subject.question, answer);
  attach(turn, task, files);
  return { kind: 'relayed', number: task.number, member: task.member, state: 'working' };
}

/** Gets the user's words to the member, whatever state its task is in. */
export function relay(turn: Turn, task: Task, by: User, typed: string, files: StoredFile[]): Receipt {
  openTeamOf(turn, task);
  const text = readWords(typed, files);
  within('unreadMessages', task.inbox.length + 1);
  const { number } = task;
  // Only Retry starts a task without its predecessors. Words wait for it, as they do for a queued one.
  const state = task.state === 'blocked' && stoppedPredecessors(task).length > 0 ? 'queued' : task.state;
  log(turn, task, `from ${by.name}: ${text}`);

  const decision = turn.state.decisions[task.decision ?? ''];
  if (decision && state === 'blocked') closeDecision(turn, decision, { choice: 'reply', by, text });
  if (isFinished(task)) task.askedBy = by;
  if (isFinished(task)) reopen(turn, task);
  else if (state === 'watching' || (task.state === 'blocked' && !task.decision)) requeue(turn, task);
  task.strikes = noStrikes();
  tell(turn, task, { kind: 'user', text, files });
  return { kind: 'relayed', number, member: task.member, state };
}

export function attach(turn: Turn, task: Task, files: StoredFile[]): void {
  if (files.length > 0) tell(turn, task, { kind: 'user', text: '', files });
}

export function cancel(turn: Turn, task: Task, by: User): Receipt {
  teamOf(turn, task);
  if (isFinished(task) || isLanding(turn, task))
    refuse({ code: 'wrong-state', number: task.number, state: task.state });
  const watched = task.watch !== undefined;
  log(turn, task, `cancelled by ${by.name}`);
  cancelTask(turn, task);
  return { kind: 'cancelled', number: task.number, watched };
}

export function retry(turn: Turn, task: Task, by: User): Receipt {
  openTeamOf(turn, task);
  if (task.state !== 'blocked' && task.state !== 'cancelled')
    refuse({ code: 'wrong-state', number: task.number, state: task.state });
  log(turn, task, `retried by ${by.name}`);
  const decision = turn.state.decisions[task.decision ?? ''];
  if (decision) closeDecision(turn, decision, { choice: 'retry', by });
  if (task.state === 'cancelled') reopen(turn, task);
  else unblock(turn, task);
  if (task.session) tell(turn, task, { kind: 'retry' });
  return OK;
}

function unblock(turn: Turn, task: Task): void {
  for (const predecessor of stoppedPredecessors(task)) predecessor.status = 'waived';
  task.strikes = noStrikes();
  requeue(turn, task);
}
