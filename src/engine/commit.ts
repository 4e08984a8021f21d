import { freeze } from 'immer';
import { type Applied, apply } from '../core/apply.ts';
import type { Event, Receipt } from '../core/events.ts';
import { type Change, changesBetween, isLive, type State } from '../core/state.ts';
import { NotLoaded } from '../core/transaction.ts';
import type { Store } from './store/store.ts';

export interface Committed extends Omit<Applied, 'receipt'> {
  receipts: Receipt[];
}

/** Applies events in order and stores all that they changed in one write. If this throws, nothing has changed. */
export async function commit(
  store: Pick<Store, 'recall' | 'commit'>,
  live: State,
  events: Event[],
  now: number,
): Promise<Committed> {
  const recalled: Change[] = [];
  // A rule that needs a past record throws `NotLoaded`. The record is then read, and the events are applied again.
  const absent = new Set<string>();
  for (;;) {
    const before = withChanges(live, recalled);
    const applied: Committed = { state: before, receipts: [], log: [] };
    try {
      for (const event of events) {
        const { state, receipt, log } = apply(applied.state, event, now, absent);
        applied.state = state;
        applied.receipts.push(receipt);
        applied.log.push(...log);
      }
    } catch (error) {
      if (!(error instanceof NotLoaded)) throw error;
      const { table, id } = error;
      const row = await store.recall(table, id);
      if (row) recalled.push({ table, id, row });
      else absent.add(`${table}:${id}`);
      continue;
    }
    const changes = changesBetween(before, applied.state);
    if (changes.length > 0) await store.commit(changes);
    return { ...applied, state: withoutPast(applied.state, [...recalled, ...changes]) };
  }
}

/** Drops the records that are no longer live, which only the store keeps. */
function withoutPast(state: State, touched: Change[]): State {
  const past = touched.filter(({ table, id }) => {
    const row = state[table][id];
    return row && !isLive(table, row);
  });
  return withChanges(
    state,
    past.map((change) => ({ ...change, row: undefined })),
  );
}

function withChanges(state: State, changes: Change[]): State {
  if (changes.length === 0) return state;
  const next: Record<string, Record<string, unknown>> = { ...state };
  for (const { table, id, row } of changes) {
    const rows = next[table] === state[table] ? { ...state[table] } : (next[table] ?? {});
    if (row) rows[id] = freeze(row, true);
    else delete rows[id];
    next[table] = rows;
  }
  return next as State;
}
