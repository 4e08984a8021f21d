import { decisionOf } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import type { Transaction } from '../transaction.ts';
import { teamOf } from '../transaction.ts';
import { closeDecision, openDecision, openDecisions, tasksHeldBy } from './lifecycle.ts';
import type { BlockCause, Decision, Resolution, Topic } from './record.ts';
import { describeAction, isOpening } from './scopes.ts';

/** What can stop many tasks alike. The other causes are about one member's work. */
const COMMON_CAUSES: readonly BlockCause[] = ['error', 'setup', 'setup-denied', 'crashed', 'predecessor'];

/** The decision that a task is to wait for: the one that is open for the same cause, or else a new one. */
export function joinOrOpen(tx: Transaction, task: Task, topic: Topic): Decision {
  const cause = commonCause(topic, task.id);
  // A port or a folder is one machine's.
  const isHere = (open: Decision): boolean =>
    topic.kind !== 'permission' || tx.state.tasks[open.task ?? '']?.machine === task.machine;
  const isAlike = (open: Decision): boolean =>
    isHere(open) &&
    open.user.id === task.askedBy.id &&
    open.task !== task.id &&
    commonCause(open.topic, open.task) === cause;
  const shared = cause === undefined ? undefined : openDecisions(tx.state, task.team).find(isAlike);
  return shared ?? openDecision(tx, teamOf(tx, task), topic, task.askedBy, task);
}

/** A task waits for its decision no longer. That is closed, unless something else still needs it. */
export function leaveDecision(tx: Transaction, task: Task, resolution?: Resolution): void {
  const decision = decisionOf(tx.state, task);
  if (!decision) return;
  const [next] = tasksHeldBy(tx.state, decision).filter(({ id }) => id !== task.id);
  if (decision.topic.kind === 'base-check') decision.topic.holdsTasks = next && true;
  else if (next) decision.task = next.id;
  else closeDecision(tx, decision, resolution);
}

function commonCause(topic: Topic, taskId = ''): string | undefined {
  if (topic.kind === 'permission') {
    const { action, purpose, endsJobs } = topic;
    return isOpening(action) && purpose !== 'merge' ? `${purpose} ${endsJobs} ${describeAction(action)}` : undefined;
  }
  if (topic.kind === 'machine') return `${topic.cause} ${topic.machine}`;
  if (topic.kind !== 'blocked' || !COMMON_CAUSES.includes(topic.cause)) return undefined;
  // The lines after the first are a program's output, and paths hold the task's id. Both differ from task to task.
  return `${topic.cause} ${topic.detail.split('\n', 1)[0]?.replaceAll(taskId, '')}`;
}

/** Whether a change of the team's settings may have put it right. */
export function mayBeMendedBySettings(topic: Topic): boolean {
  if (topic.kind === 'machine') return topic.cause === 'setup';
  return topic.kind === 'blocked' && ['error', 'setup', 'setup-denied'].includes(topic.cause);
}
