import type { EventOf, Receipt } from '../events.ts';
import { MINUTE } from '../limits.ts';
import { readText, within } from '../parse-input.ts';
import type { Task } from '../records/task.ts';
import { IGNORED, log, OK, type Transaction } from '../transaction.ts';
import { hasUnread } from './mail.ts';
import { moveTo, requeue, stopToAsk, tell } from './moves.ts';
import { permissionFor } from './permissions.ts';

export function waitStarted(tx: Transaction, task: Task, event: EventOf<'wait-started'>): Receipt {
  const { sandboxed, everyMs, timeoutMs } = event;
  const command = readText(event.command);
  within('waitMinutes', timeoutMs / MINUTE);
  if (hasUnread(task)) return { kind: 'unread' };
  log(tx, task, `waiting for: ${command}`);
  moveTo(tx, task, 'watching');
  task.strikes.silences = 0;
  task.step = command;
  task.watch = { command, sandboxed, everyMs, nextAt: tx.now, until: tx.now + timeoutMs };
  return OK;
}

export function polled(tx: Transaction, task: Task, { succeeded, output, blockedHost }: EventOf<'polled'>): Receipt {
  const { watch } = task;
  if (!watch) return IGNORED;
  if (succeeded || tx.now >= watch.until) {
    log(tx, task, succeeded ? 'the wait is over' : 'the wait timed out');
    tell(tx, task, { kind: 'wait-ended', command: watch.command, timedOut: !succeeded, output });
    task.watch = undefined;
    requeue(tx, task);
  } else if (blockedHost && !task.hosts.includes(blockedHost)) {
    // Otherwise it would fail unseen for hours.
    stopToAsk(tx, task, permissionFor({ kind: 'host', host: blockedHost }, 'wait'));
  } else {
    task.attempt++;
    watch.nextAt = Math.min(tx.now + watch.everyMs, watch.until);
  }
  return OK;
}
