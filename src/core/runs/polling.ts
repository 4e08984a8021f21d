import { permissionFor } from '../decisions/permissions.ts';
import type { EventOf, Receipt } from '../events.ts';
import { MINUTE } from '../limits.ts';
import { readText, within } from '../parse-input.ts';
import { pollOf } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { moveTo, stopAndAsk, tell } from '../tasks/transitions.ts';
import { IGNORED, log, OK, type Transaction } from '../transaction.ts';
import { hasUnread } from './mail.ts';

export function startPolling(tx: Transaction, task: Task, event: EventOf<'wait-started'>): Receipt {
  const { sandboxed, everyMs, timeoutMs } = event;
  const command = readText(event.command);
  within('waitMinutes', timeoutMs / MINUTE);
  if (hasUnread(task)) return { kind: 'unread' };
  log(tx, task, `waiting for: ${command}`);
  moveTo(tx, task, {
    kind: 'polling',
    poll: { command, sandboxed, everyMs, nextAt: tx.now, until: tx.now + timeoutMs },
  });
  task.retryCounts.silences = 0;
  return OK;
}

export function recordPoll(
  tx: Transaction,
  task: Task,
  { succeeded, output, blockedHost }: EventOf<'polled'>,
): Receipt {
  const poll = pollOf(task);
  if (!poll) return IGNORED;
  if (succeeded || tx.now >= poll.until) {
    log(tx, task, succeeded ? 'the wait is over' : 'the wait timed out');
    tell(tx, task, { kind: 'wait-ended', command: poll.command, timedOut: !succeeded, output });
    moveTo(tx, task, { kind: 'queued', next: 'work' });
  } else if (blockedHost && !task.grants.hosts.includes(blockedHost)) {
    // Otherwise it would fail unseen for hours.
    stopAndAsk(tx, task, permissionFor({ kind: 'host', host: blockedHost }, 'wait'), { poll });
  } else {
    moveTo(tx, task, { kind: 'polling', poll: { ...poll, nextAt: Math.min(tx.now + poll.everyMs, poll.until) } });
  }
  return OK;
}
