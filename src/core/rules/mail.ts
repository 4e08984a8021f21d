import type { EventOf, Receipt } from '../events.ts';
import { LIMITS } from '../limits.ts';
import { readText, within } from '../parse-input.ts';
import { openTasks, resolveMember, takesMember } from '../queries.ts';
import type { Message } from '../records/message.ts';
import type { Task } from '../records/task.ts';
import { keepNewest, log, newId, OK, type Transaction, teamOf } from '../transaction.ts';
import { block } from './moves.ts';

const HEARD = 20;
const WORTH_KEEPING: readonly Message['body']['kind'][] = ['user', 'answer', 'plan-approved', 'plan-declined'];

export function sent(tx: Transaction, task: Task, event: EventOf<'sent'>): Receipt {
  const team = teamOf(tx, task);
  const teammates = team.members.filter(({ name }) => name !== task.member);
  const recipient = resolveMember({ ...team, members: teammates }, event.to);
  const text = readText(event.text);
  if (++task.strikes.sends > LIMITS.sendsPerTask) return stopChatter(tx, task, text);

  const message: Message = { id: newId(tx, 'm'), body: { kind: 'teammate', from: task.member ?? '', text } };
  const busyWith = openTasks(tx.state, team.id).find((other) => other.member === recipient.name && takesMember(other));
  within('unreadMessages', (busyWith?.inbox ?? recipient.mail).length + 1);
  if (busyWith) busyWith.inbox.push(message);
  else recipient.mail.push(message);
  log(tx, { team: team.id, member: recipient.name }, `from ${task.member}: ${text}`);
  return { kind: 'sent', to: recipient.name, delivery: busyWith ? 'next-step' : 'next-brief' };
}

export function delivered(_turn: Transaction, task: Task, { messages }: EventOf<'delivered'>): Receipt {
  for (const message of task.inbox) {
    if (messages.includes(message.id) && isSaidOnce(message)) keepNewest(task.heard, message, HEARD);
  }
  task.inbox = task.inbox.filter(({ id }) => !messages.includes(id));
  return OK;
}

export function isWorthKeeping({ body }: Message): boolean {
  return WORTH_KEEPING.includes(body.kind);
}

/** Whether nothing would bring it up again, should the conversation lose it. */
export function isSaidOnce(message: Message): boolean {
  return isWorthKeeping(message) || message.body.kind === 'teammate';
}

/** Whether work that has been handed in is already out of date. */
export function hasMoreToDo(task: Task): boolean {
  return hasUnread(task) || task.pull.length > 0;
}

export function hasUnread(task: Task): boolean {
  return task.inbox.some(({ body }) => body.kind === 'user');
}

/** A member is told twice that it has sent enough. One that still goes on is stopped. */
function stopChatter(tx: Transaction, task: Task, text: string): Receipt {
  if (task.strikes.sends > LIMITS.sendsPerTask + 2) block(tx, task, 'chatter', text);
  return { kind: 'not-sent' };
}
