import { produce } from 'immer';
import type { Event, Receipt } from './events.ts';
import { changesBetween, type State } from './state.ts';
import { dispatch, refreshCards, schedule } from './subjects.ts';
import { taskId } from './tasks/queries.ts';
import { delayOf, isQueued } from './tasks/queue.ts';
import { type LogLine, OK, type Transaction } from './transaction.ts';

export interface Applied {
  state: State;
  receipt: Receipt;
  log: LogLine[];
}

/** Frequent events that normally let nothing start, so scheduling is skipped after them. */
const ROUTINE: readonly Event['type'][] = [
  'opened',
  'delivered',
  'stepped',
  'spent',
  'action-ended',
  'post-sending',
  'post-placed',
  'post-shown',
];

/** The rules, as one pure function. Throws `UserError`, or `NotLoaded` if it needs a record that is not in `before`. */
export function apply(before: State, event: Event, now: number, absent: ReadonlySet<string>): Applied {
  const log: LogLine[] = [];
  const change = (state: State, rule: (tx: Transaction) => unknown): State =>
    produce(state, (draft) => void rule({ state: draft, now, absent, log }));

  let receipt = OK;
  const ruled = change(before, (tx) => (receipt = dispatch(tx, event)));
  const isRoutine = isRoutineEvent(event) && !needsScheduling(before, ruled, event);
  const settled = isRoutine ? ruled : change(ruled, schedule);
  const isMinor = isRoutine && event.type !== 'post-shown';
  const state = change(settled, (tx) =>
    refreshCards(tx, { state: settled, changes: changesBetween(before, settled), isMinor }),
  );
  return { state, log, receipt: receipt.kind === 'assigned' ? withDelay(state, receipt) : receipt };
}

function isRoutineEvent(event: Event): boolean {
  return event.type === 'reported' ? event.status === 'progress' : ROUTINE.includes(event.type);
}

/** A response can take a team to its budget, or show that the model's API is back. */
function needsScheduling(before: State, after: State, event: Event): boolean {
  if (event.type !== 'spent') return false;
  return (
    before.bot.main.apiBackoff !== after.bot.main.apiBackoff ||
    before.teams[event.team]?.paused !== after.teams[event.team]?.paused
  );
}

/** Who has a new task, and why it waits, is known only after scheduling. */
function withDelay(state: State, receipt: Receipt & { kind: 'assigned' }): Receipt {
  const [team, task] = [state.teams[receipt.team], state.tasks[taskId(receipt.team, receipt.number)]];
  if (!team || !task) return receipt;
  const delay = isQueued(task)
    ? delayOf({ state }, team, task)
    : task.state.kind === 'blocked'
      ? 'predecessors'
      : undefined;
  return { ...receipt, member: task.member, delay };
}
