import { produce } from 'immer';
import type { Event, Receipt } from './events.ts';
import { presentChanges } from './filter/cards.ts';
import { taskId } from './queries.ts';
import { dispatch } from './rules/dispatch.ts';
import { delayOf, schedule } from './rules/schedule.ts';
import { changesBetween, type State } from './state.ts';
import { type LogLine, OK, type Transaction } from './transaction.ts';

export interface Applied {
  state: State;
  receipt: Receipt;
  log: LogLine[];
}

/** Frequent events that free no member and finish nothing, unless they change the state of the bot or a team. */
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
  const isRoutine = isRoutineEvent(event) && !changesCourse(before, ruled, event);
  const settled = isRoutine ? ruled : change(ruled, schedule);
  const isChatter = isRoutine && event.type !== 'post-shown';
  const state = change(settled, (tx) => presentChanges(tx, settled, changesBetween(before, settled), isChatter));
  return { state, log, receipt: receipt.kind === 'assigned' ? withProspects(state, receipt) : receipt };
}

function isRoutineEvent(event: Event): boolean {
  return event.type === 'reported' ? event.status === 'progress' : ROUTINE.includes(event.type);
}

/** A response can take a team to its budget, or show that the model's API is back. */
function changesCourse(before: State, after: State, event: Event): boolean {
  if (event.type !== 'spent') return false;
  return (
    before.bot.main.hold !== after.bot.main.hold || before.teams[event.team]?.paused !== after.teams[event.team]?.paused
  );
}

/** Who has a new task, and why it waits, is known only after scheduling. */
function withProspects(state: State, receipt: Receipt & { kind: 'assigned' }): Receipt {
  const [team, task] = [state.teams[receipt.team], state.tasks[taskId(receipt.team, receipt.number)]];
  if (!team || !task) return receipt;
  const delay =
    task.state === 'queued' ? delayOf({ state }, team, task) : task.state === 'blocked' ? 'predecessors' : undefined;
  return { ...receipt, member: task.member, delay };
}
