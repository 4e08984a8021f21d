import { current, type Draft, isDraft } from 'immer';
import { refuse } from './errors.ts';
import type { Receipt } from './events.ts';
import type { Change, Row, State, Table } from './state.ts';
import type { Task } from './tasks/record.ts';
import type { Team } from './teams/record.ts';

export interface LogLine {
  team: string;
  member: string;
  text: string;
}

/** One event being applied. Rules edit `state` in place: it is a draft, which is discarded if they throw. */
export interface Transaction {
  state: State;
  now: number;
  /** `table:id` of the records that the store is known not to have. */
  absent: ReadonlySet<string>;
  log: LogLine[];
}

/** The event needs a record that is not in memory. The engine loads it and applies the event again. */
export class NotLoaded extends Error {
  readonly table: Table;
  readonly id: string;

  constructor(table: Table, id: string) {
    super(`${table}:${id}`);
    this.table = table;
    this.id = id;
  }
}

export const OK: Receipt = { kind: 'ok' };
export const ALLOWED: Receipt = { kind: 'allowed' };
export const IGNORED: Receipt = { kind: 'ignored' };

export function find<T extends Table>(tx: Transaction, table: T, id: string): Row<T> | undefined {
  const rows = tx.state[table] as Record<string, Row<T>>;
  if (Object.hasOwn(rows, id)) return rows[id];
  if (tx.absent.has(`${table}:${id}`)) return undefined;
  throw new NotLoaded(table, id);
}

/** Based on the clock, so that ids are not reused after the data folder is wiped, while old buttons still hold them. */
export function nextSerial({ state, now }: Transaction): number {
  state.bot.main.lastSerial = Math.max(state.bot.main.lastSerial + 1, Math.floor(now));
  return state.bot.main.lastSerial;
}

export function newId(tx: Transaction, prefix: string): string {
  return prefix + nextSerial(tx).toString(36);
}

export function teamOf({ state }: Transaction, { team }: { team: string }): Team {
  return (Object.hasOwn(state.teams, team) ? state.teams[team] : undefined) ?? refuse({ code: 'team-deleted' });
}

/** For anything that would give the team more to do. */
export function openTeamOf(tx: Transaction, owned: { team: string }): Team {
  const team = teamOf(tx, owned);
  return team.closing ? refuse({ code: 'team-closing' }) : team;
}

export function log(tx: Transaction, { team, member }: Pick<Task, 'team' | 'member'>, text: string): void {
  if (member) tx.log.push({ team: teamOf(tx, { team }).name, member, text });
}

export function keepNewest<T>(list: T[], item: T, count: number): void {
  list.push(item);
  list.splice(0, list.length - count);
}

/** As the store would give it back: detached from any draft, and without unset fields. */
export function asStored<T extends object>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

/** A subject's rule for each of its events. */
export type Rules<E extends { type: string }> = {
  [Type in E['type']]: (tx: Transaction, event: E & { type: Type }) => Receipt;
};

/** What an event changed, for the subjects to bring their cards up to date. */
export interface Update {
  before: State;
  /** The state that the event left. */
  state: State;
  changes: Change[];
  /** Only a member's step or spend changed, so the edit can wait. */
  isMinor: boolean;
}

export function changedRows<T extends Table>({ changes }: Update, wanted: T): Row<T>[] {
  return changes.flatMap(({ table, row }) => (table === wanted && row ? [row as Row<T>] : []));
}

/** A table to read only. Reading a draft's records makes a draft of each, which costs many times more. */
export function plain<Rows extends object>(rows: Rows): Readonly<Rows> {
  return isDraft(rows) ? current<Rows>(rows as Draft<Rows>) : rows;
}

/** The records that match, to edit. */
export function where<Record>(rows: { [id: string]: Record }, matches: (row: Record) => unknown): Record[] {
  return Object.entries(plain(rows)).flatMap(([id, row]) => (matches(row) ? (rows[id] as Record) : []));
}
