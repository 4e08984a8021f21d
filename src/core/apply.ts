import { produce } from 'immer';
import type { Event, Receipt } from './events.ts';
import { changesBetween, type State } from './state.ts';
import { dispatch, refreshCards, startWhatCan } from './subjects.ts';
import { taskId } from './tasks/queries.ts';
import { delayOf, isQueued, pauseOf } from './tasks/queue.ts';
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
  const settled = isRoutine ? ruled : change(ruled, startWhatCan);
  const isMinor = isRoutine && event.type !== 'post-shown';
  const state = change(settled, (tx) =>
    refreshCards(tx, { before, state: settled, changes: changesBetween(before, settled), isMinor }),
  );
  return { state, log, receipt: withDelay(state, receipt) };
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

/** Who has a new task, and why work waits, is known only after scheduling. */
function withDelay(state: State, receipt: Receipt): Receipt {
  if (!('team' in receipt) || receipt.kind === 'team') return receipt;
  const team = state.teams[receipt.team];
  if (!team) return receipt;
  const task = 'number' in receipt ? state.tasks[taskId(team.id, receipt.number)] : undefined;
  const delay = task && isQueued(task) ? delayOf({ state }, team, task) : pauseOf(team);
  if (receipt.kind !== 'assigned') return { ...receipt, delay };
  return { ...receipt, member: task?.member, delay: task?.state.kind === 'blocked' ? 'predecessors' : delay };
}
