import type { Receipt } from './events.ts';
import type { Task } from './records/task.ts';
import type { Team } from './records/team.ts';
import { refuse } from './refusals.ts';
import type { Row, State, Table } from './state.ts';

export interface LogLine {
  team: string;
  member: string;
  text: string;
}

/** One event's view of the world. Rules change `state` as they please: it is a draft, thrown away if they throw. */
export interface Turn {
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
export const IGNORED: Receipt = { kind: 'ignored' };

export function find<T extends Table>(turn: Turn, table: T, id: string): Row<T> | undefined {
  const rows = turn.state[table] as Record<string, Row<T>>;
  if (Object.hasOwn(rows, id)) return rows[id];
  if (turn.absent.has(`${table}:${id}`)) return undefined;
  throw new NotLoaded(table, id);
}

/** Follows the clock, so that a button left over from a data folder that was wiped can never name a new record. */
export function nextSerial({ state, now }: Turn): number {
  state.bot.main.lastSerial = Math.max(state.bot.main.lastSerial + 1, Math.floor(now));
  return state.bot.main.lastSerial;
}

export function newId(turn: Turn, prefix: string): string {
  return prefix + nextSerial(turn).toString(36);
}

export function teamOf({ state }: Turn, { team }: { team: string }): Team {
  return (Object.hasOwn(state.teams, team) ? state.teams[team] : undefined) ?? refuse({ code: 'team-deleted' });
}

/** For anything that would give the team more to do. */
export function openTeamOf(turn: Turn, owned: { team: string }): Team {
  const team = teamOf(turn, owned);
  return team.closing ? refuse({ code: 'team-closing' }) : team;
}

export function log(turn: Turn, { team, member }: Pick<Task, 'team' | 'member'>, text: string): void {
  if (member) turn.log.push({ team: teamOf(turn, { team }).name, member, text });
}

export function keepNewest<T>(list: T[], item: T, count: number): void {
  list.push(item);
  list.splice(0, list.length - count);
}
