import type { EventOf, Receipt } from '../events.ts';
import { LIMITS } from '../limits.ts';
import { readText, within } from '../parse-input.ts';
import { openTasks, takesMember } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { block, requeue } from '../tasks/transitions.ts';
import { resolveMember } from '../teams/queries.ts';
import { keepNewest, log, newId, OK, type Transaction, teamOf } from '../transaction.ts';
import type { Message } from './record.ts';

const HISTORY_LENGTH = 20;
const FROM_USER: readonly Message['body']['kind'][] = ['user', 'answer', 'plan-approved', 'plan-declined'];

export function sendToTeammate(tx: Transaction, task: Task, event: EventOf<'sent'>): Receipt {
  const team = teamOf(tx, task);
  const teammates = team.members.filter(({ name }) => name !== task.member);
  const recipient = resolveMember({ ...team, members: teammates }, event.to);
  const text = readText(event.text);
  if (++task.retryCounts.sends > LIMITS.sendsPerTask) return stopChatter(tx, task, text);

  const about = `#${task.number} ${task.title}`;
  const message: Message = { id: newId(tx, 'm'), body: { kind: 'teammate', from: task.member ?? '', text, about } };
  const busyWith = openTasks(tx.state, team.id).find((other) => other.member === recipient.name && takesMember(other));
  within('unreadMessages', (busyWith?.conversation.inbox ?? recipient.mail).length + 1);
  if (busyWith) busyWith.conversation.inbox.push(message);
  else recipient.mail.push(message);
  // Its wait may last for hours, and may be for the very thing that the message is about.
  if (busyWith?.state.kind === 'polling') requeue(tx, busyWith);
  log(tx, { team: team.id, member: recipient.name }, `from ${task.member}: ${text}`);
  return { kind: 'sent', to: recipient.name, delivery: busyWith ? 'next-step' : 'next-brief' };
}

export function markDelivered(_tx: Transaction, task: Task, { messages }: EventOf<'delivered'>): Receipt {
  for (const message of task.conversation.inbox) {
    if (messages.includes(message.id) && isKeptInHistory(message))
      keepNewest(task.conversation.history, message, HISTORY_LENGTH);
  }
  task.conversation.inbox = task.conversation.inbox.filter(({ id }) => !messages.includes(id));
  return OK;
}

export function isFromUser({ body }: Message): boolean {
  return FROM_USER.includes(body.kind);
}

/** Whether a person or a teammate wrote it. The bot's own notices would come up again if the conversation lost them. */
export function isKeptInHistory(message: Message): boolean {
  return isFromUser(message) || message.body.kind === 'teammate';
}

/** Whether work that has been handed in is already out of date. */
export function hasMoreToDo(task: Task): boolean {
  return hasUnread(task) || task.git.pull.length > 0;
}

export function hasUnread(task: Task): boolean {
  return task.conversation.inbox.some(({ body }) => body.kind === 'user');
}

/** A member is told twice that it has sent enough. One that still goes on is stopped. */
function stopChatter(tx: Transaction, task: Task, text: string): Receipt {
  if (task.retryCounts.sends > LIMITS.sendsPerTask + 2) block(tx, task, 'chatter', text);
  return { kind: 'not-sent' };
}
