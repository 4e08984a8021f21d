import type { EventOf, Receipt, TaskEvent } from '../events.ts';
import type { Task, TaskState } from '../records/task.ts';
import { IGNORED, type Transaction } from '../transaction.ts';
import { checked, checkFailed } from './checks.ts';
import { released } from './endings.ts';
import { delivered, sent } from './mail.ts';
import { modelFailed } from './model-trouble.ts';
import { actionEnded, permissionNeeded, setupNeedsHost } from './permissions.ts';
import { questioned } from './questions.ts';
import {
  conversationLost,
  conversationUserError,
  crashed,
  jobFailed,
  opened,
  park,
  planProposed,
  prepared,
  reported,
  stepped,
  stopped,
} from './runs.ts';
import { polled, waitStarted } from './watches.ts';

type Rule<E> = (tx: Transaction, task: Task, event: E) => Receipt;
type Row = { [Type in TaskEvent['type']]?: Rule<EventOf<Type>> };

/** A waiting member's process lives for a while, and calls that it made in parallel still come in. */
const WHILE_ALIVE: Row = {
  opened,
  delivered,
  stepped,
  reported,
  sent,
  'permission-needed': permissionNeeded,
  'action-ended': actionEnded,
  'model-failed': modelFailed,
};

const WHEN_FINISHED: Row = {
  released,
  'job-failed': (tx, task, event) =>
    released(tx, task, { ...event, type: 'released', saved: false, kept: event.detail }),
};

/** What each state makes of what its job says. Any other pairing is dropped. */
const TABLE: Record<TaskState, Row> = {
  queued: {},
  preparing: { prepared, 'setup-needs-host': setupNeedsHost, 'job-failed': jobFailed },
  working: {
    ...WHILE_ALIVE,
    questioned,
    stopped,
    crashed,
    'plan-proposed': planProposed,
    'wait-started': waitStarted,
    'conversation-lost': conversationLost,
    'conversation-refused': conversationUserError,
    'job-failed': jobFailed,
  },
  // The decision outlives the process, however that ends.
  waiting: { ...WHILE_ALIVE, park, stopped: park, crashed: park, 'conversation-refused': park, 'job-failed': park },
  watching: { polled, 'job-failed': jobFailed },
  checking: { checked, 'check-failed': checkFailed, 'job-failed': jobFailed },
  gathering: {},
  blocked: {},
  done: WHEN_FINISHED,
  cancelled: WHEN_FINISHED,
};

export function taskProgressed(tx: Transaction, event: TaskEvent): Receipt {
  const task = tx.state.tasks[event.task];
  if (task?.attempt !== event.attempt) return IGNORED;
  const rule = TABLE[task.state][event.type] as Rule<TaskEvent> | undefined;
  return rule ? rule(tx, task, event) : IGNORED;
}
