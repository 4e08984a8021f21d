import {
  type Change,
  emptyState,
  isLive,
  type Row,
  SCHEMAS,
  type State,
  TABLES,
  type Table,
} from '../../src/core/state.ts';
import type { Store } from '../../src/engine/store/store.ts';

/** A record as one commit changed it. */
export type Edit = { [T in Table]: { table: T; id: string; before?: Row<T>; after?: Row<T> } }[Table];

type Tables = Record<Table, Map<string, Row<Table>>>;

/** A store that outlives any one bot. All that a bot reads from it has been through JSON and the real schemas. */
export class MemoryStore implements Store {
  readonly #tables = Object.fromEntries(TABLES.map((table) => [table, new Map()])) as Tables;
  readonly #onCommit: (edits: Edit[]) => void;
  isFull = false;

  constructor(onCommit: (edits: Edit[]) => void = () => {}) {
    this.#onCommit = onCommit;
  }

  async load(): Promise<State> {
    const state = emptyState();
    for (const table of TABLES) {
      const rows: Record<string, unknown> = state[table];
      for (const [id, row] of this.#tables[table]) if (isLive(table, row)) rows[id] = readBack(table, row);
    }
    return state;
  }

  async recall<T extends Table>(table: T, id: string): Promise<Row<T> | undefined> {
    const row = this.peek(table, id);
    return row && !isLive(table, row) ? readBack(table, row) : undefined;
  }

  async commit(changes: Change[]): Promise<void> {
    if (this.isFull) throw new Error('the disk is full');
    const edits = changes.map(({ table, id, row }) => ({ table, id, before: this.peek(table, id), after: row }));
    for (const { table, id, after } of edits) {
      if (after) this.#tables[table].set(id, after);
      else this.#tables[table].delete(id);
    }
    this.#onCommit(edits as Edit[]);
  }

  async close(): Promise<void> {}

  /** For the test's own eyes: a record, live or not. */
  peek<T extends Table>(table: T, id: string): Row<T> | undefined {
    return this.#tables[table].get(id) as Row<T> | undefined;
  }

  all<T extends Table>(table: T): Row<T>[] {
    return [...this.#tables[table].values()] as Row<T>[];
  }
}

export function asJson<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

export function readBack<T extends Table>(table: T, row: Row<T>): Row<T> {
  return SCHEMAS[table].parse(asJson(row)) as Row<T>;
}
