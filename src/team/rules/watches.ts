import type { EventOf, Receipt } from '../events.ts';
import { MINUTE } from '../limits.ts';
import type { Task } from '../records/task.ts';
import { IGNORED, log, OK, type Turn } from '../turn.ts';
import { readText, within } from '../typed.ts';
import { hasUnread } from './mail.ts';
import { moveTo, requeue, stopToAsk, tell } from './moves.ts';
import { permissionFor } from './permissions.ts';

export function waitStarted(turn: Turn, task: Task, event: EventOf<'wait-started'>): Receipt {
  const { sandboxed, everyMs, timeoutMs } = event;
  const command = readText(event.command);
  within('waitMinutes', timeoutMs / MINUTE);
  if (hasUnread(task)) return { kind: 'unread' };
  log(turn, task, `waiting for: ${command}`);
  moveTo(turn, task, 'watching');
  task.strikes.silences = 0;
  task.step = command;
  task.watch = { command, sandboxed, everyMs, nextAt: turn.now, until: turn.now + timeoutMs };
  return OK;
}

export function polled(turn: Turn, task: Task, { succeeded, output, blockedHost }: EventOf<'polled'>): Receipt {
  const { watch } = task;
  if (!watch) return IGNORED;
  if (succeeded || turn.now >= watch.until) {
    log(turn, task, succeeded ? 'the wait is over' : 'the wait timed out');
    tell(turn, task, { kind: 'wait-ended', command: watch.command, timedOut: !succeeded, output });
    task.watch = undefined;
    requeue(turn, task);
  } else if (blockedHost && !task.hosts.includes(blockedHost)) {
    // Otherwise it would fail unseen for hours.
    stopToAsk(turn, task, permissionFor({ kind: 'host', host: blockedHost }, 'wait'));
  } else {
    task.attempt++;
    watch.nextAt = Math.min(turn.now + watch.everyMs, watch.until);
  }
  return OK;
}
