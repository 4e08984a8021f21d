import { hostToAsk } from '../decisions/access.ts';
import { permissionFor } from '../decisions/permissions.ts';
import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { MINUTE } from '../limits.ts';
import { readText, within } from '../parse-input.ts';
import { decisionOf, pollOf } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { moveTo, stopAndAsk, suspend, tell } from '../tasks/transitions.ts';
import { IGNORED, log, OK, type Transaction, teamOf } from '../transaction.ts';
import { hasUnread } from './mail.ts';

export function startPolling(
  tx: Transaction,
  task: Task,
  event: Pick<EventOf<'wait-started'>, 'command' | 'sandboxed' | 'timing'>,
): Receipt {
  const { sandboxed, timing } = event;
  const command = readText(event.command);
  within('waitMinutes', timing.timeoutMs / MINUTE);
  if (hasUnread(task)) return { kind: 'unread' };
  if (task.state.kind === 'executing') refuse({ code: 'wrong-state', number: task.number, state: 'executing' });
  log(tx, task, `waiting for: ${command}`);
  const poll = { command, sandboxed, everyMs: timing.everyMs, nextAt: tx.now, until: tx.now + timing.timeoutMs };
  if (task.state.kind === 'asking' && decisionOf(tx.state, task)) {
    // Another of the member's calls has opened a decision. The wait begins when that is settled.
    suspend(tx, task);
    task.state.poll = poll;
  } else {
    moveTo(tx, task, { kind: 'polling', poll });
  }
  task.retryCounts.silences = 0;
  return OK;
}

export function recordPoll(
  tx: Transaction,
  task: Task,
  { succeeded, output, blockedHosts }: EventOf<'polled'>,
): Receipt {
  const poll = pollOf(task);
  if (!poll) return IGNORED;
  const host = hostToAsk(teamOf(tx, task), task.grants, { output, blockedHosts });
  if (succeeded || tx.now >= poll.until) {
    log(tx, task, succeeded ? 'the wait is over' : 'the wait timed out');
    tell(tx, task, { kind: 'wait-ended', command: poll.command, timedOut: !succeeded, output });
    moveTo(tx, task, { kind: 'queued', next: 'work' });
  } else if (host) {
    // Otherwise it would fail unseen for hours.
    stopAndAsk(tx, task, permissionFor({ kind: 'host', host }, 'wait'), { poll });
  } else {
    moveTo(tx, task, { kind: 'polling', poll: { ...poll, nextAt: Math.min(tx.now + poll.everyMs, poll.until) } });
  }
  return OK;
}
