import { backOffFromApi } from '../bot/api-backoff.ts';
import { endAction, requestPermission } from '../decisions/permissions.ts';
import type { EventOf, Receipt } from '../events.ts';
import { takeReview } from '../reviews/rules.ts';
import { markDelivered, sendToTeammate } from '../runs/mail.ts';
import { recordPoll, startPolling } from '../runs/polling.ts';
import { askQuestion } from '../runs/questions.ts';
import {
  endHeldRun,
  handleRefusal,
  handleSilence,
  recordSession,
  recordStep,
  recoverFromCrash,
  restartConversation,
  takePlan,
  takeReport,
} from '../runs/rules.ts';
import { IGNORED, type Rules, type Transaction } from '../transaction.ts';
import type { Signature } from '../values.ts';
import { assignTask } from './assign.ts';
import type { SignedEvent, Task, TaskEvent, TaskStateKind } from './record.ts';
import { cancel, namedTask, retry, say, takeMessage } from './steering.ts';
import {
  applyResult,
  askForHost,
  blockOnFailure,
  finishPreparing,
  recordRelease,
  returnUnfinished,
} from './workspace.ts';

export const TASK_RULES: Rules<Exclude<TaskEvent, Signature>> = {
  assign: assignTask,
  say,
  message: takeMessage,
  cancel: (tx, event) => cancel(tx, namedTask(tx, event), event.by),
  retry: (tx, event) => retry(tx, namedTask(tx, event), event.by),
};

type TaskRule<E> = (tx: Transaction, task: Task, event: E) => Receipt;
type RulesOfState = { [Type in SignedEvent['type']]?: TaskRule<EventOf<Type>> };

/** These also come from a run that is held for a decision, since a member can make several calls at once. */
const WHILE_RUN_LIVES: RulesOfState = {
  opened: recordSession,
  delivered: markDelivered,
  stepped: recordStep,
  reported: takeReport,
  sent: sendToTeammate,
  'plan-proposed': takePlan,
  'wait-started': startPolling,
  'permission-needed': requestPermission,
  'action-ended': endAction,
  'model-failed': backOffFromApi,
};

/** However a held run ends, what it was held for goes on. */
const WHILE_HELD: RulesOfState = {
  ...WHILE_RUN_LIVES,
  'run-expired': endHeldRun,
  stopped: endHeldRun,
  crashed: endHeldRun,
  'conversation-refused': endHeldRun,
  'job-failed': endHeldRun,
};

const WHEN_FINISHED: RulesOfState = {
  released: recordRelease,
  'job-failed': (tx, task, event) =>
    recordRelease(tx, task, { ...event, type: 'released', saved: false, failure: event.detail }),
};

/** The rule for each state and event. Any other pairing is dropped. */
const BY_STATE: Record<TaskStateKind, RulesOfState> = {
  queued: {},
  preparing: { prepared: finishPreparing, 'host-needed': askForHost, 'job-failed': blockOnFailure },
  working: {
    ...WHILE_RUN_LIVES,
    questioned: askQuestion,
    stopped: handleSilence,
    crashed: recoverFromCrash,
    'conversation-lost': restartConversation,
    'conversation-refused': handleRefusal,
    'job-failed': blockOnFailure,
  },
  asking: WHILE_HELD,
  executing: WHILE_HELD,
  polling: { polled: recordPoll, 'job-failed': blockOnFailure },
  checking: {
    checked: applyResult,
    unfinished: returnUnfinished,
    'host-needed': askForHost,
    'job-failed': blockOnFailure,
  },
  reviewing: { reviewed: takeReview, 'model-failed': backOffFromApi },
  merging: {},
  blocked: {},
  failing: {},
  done: WHEN_FINISHED,
  cancelled: WHEN_FINISHED,
};

export function applyByState(tx: Transaction, event: SignedEvent): Receipt {
  const task = tx.state.tasks[event.task];
  if (task?.attempt !== event.attempt) return IGNORED;
  const rule = BY_STATE[task.state.kind][event.type] as TaskRule<SignedEvent> | undefined;
  return rule ? rule(tx, task, event) : IGNORED;
}
