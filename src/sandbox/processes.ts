import { MARKER } from '../system/guard.ts';
import { type ProcessRow, processTable } from '../system/process-table.ts';

/** Says which command a process came from. */
export const COMMAND_MARKER = 'TEAMLEAD_COMMAND';
/** Stands for the supervisor and the programs around it. */
export const NO_COMMAND = 0;

/**
 * Finds a sandbox's processes and the command that each came from. It looks from outside, where no member can lie to
 * it, and where macOS lets `ps` run.
 */
export class SandboxProcesses {
  readonly #root: { run: string; start: number };
  /** When each command began, oldest first. */
  readonly #starts = new Map<number, number>();
  /** The last look's result, by `pid:start`. A process may since have lost its parent or written over its variables. */
  #known = new Map<string, number>();

  constructor(root: { run: string; start: number }) {
    this.#root = root;
    this.#starts.set(NO_COMMAND, root.start);
  }

  addCommand(id: number): void {
    this.#starts.set(id, processTable.now());
  }

  async pidsOf(isWanted: (command: number) => boolean): Promise<number[]> {
    return [...(await this.look())].filter(([, command]) => isWanted(command)).map(([pid]) => pid);
  }

  /** The command of each living process, by pid. */
  async look(): Promise<Map<number, number>> {
    const rows = (await processTable.startedSince(this.#root.start)).sort((a, b) => a.start - b.start || a.pid - b.pid);
    const pids = rows.map(({ pid }) => pid);
    const [runs, marks] = await Promise.all([
      processTable.variable(pids, MARKER),
      processTable.variable(pids, COMMAND_MARKER),
    ]);
    const commands = new Map<number, number>();
    const groups = new Map<number, number>();
    const known = new Map<string, number>();
    for (const row of rows) {
      const key = `${row.pid}:${row.start}`;
      const relatives = [this.#known.get(key), commands.get(row.parent), groups.get(row.group)];
      if (runs.get(row.pid) !== this.#root.run && relatives.every((command) => command === undefined)) continue;

      const mark = Number(marks.get(row.pid));
      // The shell that waits for the next command has that command's mark already.
      const marked = this.#starts.has(mark) ? mark : mark > 0 ? NO_COMMAND : undefined;
      const command = marked ?? relatives.find(Boolean) ?? this.#guess(row, groups);
      commands.set(row.pid, command);
      known.set(key, command);
      if (!groups.has(row.group)) groups.set(row.group, command);
    }
    this.#known = known;
    return commands;
  }

  /** A daemon may have no marker and no relative left. It most likely came from the last command before it. */
  #guess(row: ProcessRow, groups: Map<number, number>): number {
    if (groups.get(row.group) === NO_COMMAND || this.#known.get(`${row.pid}:${row.start}`) === NO_COMMAND) {
      return NO_COMMAND;
    }
    return [...this.#starts].findLast(([, start]) => start <= row.start)?.[0] ?? NO_COMMAND;
  }
}
