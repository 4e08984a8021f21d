import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { uptime } from 'node:os';
import { execa } from 'execa';
import { attempt } from './errors.ts';
import { isWithin } from './real-path.ts';

/**
 * Finds this user's processes. Candidates are narrowed first, by age or by folder, so that the environment of a
 * process that cannot be ours is never read.
 */
export interface ProcessTable {
  /** A time on this table's own clock, no later than the start of any process that is spawned next. */
  now(): number;
  /** Without the dead that nobody has reaped. */
  startedSince(start: number): Promise<ProcessRow[]>;
  workingIn(folder: string): Promise<number[]>;
  /** A variable's value, for each of these processes that was started with it. */
  variable(pids: number[], name: string): Promise<Map<number, string>>;
  /** A command for `sh` that prints the processes which were started with this variable and value. */
  markedInShell(name: string, value: string): string;
}

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  start: number;
}

const uid = process.getuid?.();
const TICKS_PER_SECOND = 100;

const linux: ProcessTable = {
  now: () => Math.round(uptime() * TICKS_PER_SECOND),
  startedSince: async (since) =>
    ownProcesses().flatMap((pid) => {
      const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'latin1')) ?? '';
      // The program's name comes before the numbers, and may hold spaces and brackets.
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      const row = { pid, parent: Number(fields[1]), group: Number(fields[2]), start: Number(fields[19]) };
      // A process also shows as dead when only its first thread is.
      const isDead = fields[0] === 'Z' && Number(fields[17]) <= 1;
      return row.start >= since && !isDead ? [row] : [];
    }),
  workingIn: async (folder) =>
    ownProcesses().filter((pid) => isWithin(folder, attempt(() => readlinkSync(`/proc/${pid}/cwd`)) ?? '')),
  variable: async (pids, name) =>
    valuesIn(
      pids.map((pid) => ({ pid, rest: attempt(() => readFileSync(`/proc/${pid}/environ`, 'latin1')) ?? '' })),
      new RegExp(`(?:^|\0)${name}=([^\0]*)`),
    ),
  markedInShell: (name, value) => `grep -lsxzF "${name}=${value}" /proc/[0-9]*/environ | cut -d/ -f3`,
};

function ownProcesses(): number[] {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && attempt(() => statSync(`/proc/${pid}`).uid) === uid);
}

const macos: ProcessTable = {
  // `ps` gives whole seconds.
  now: () => Date.now() - 2000,
  async startedSince(since) {
    const rows = await ps('-x', '-U', String(uid), '-o', 'pid=,ppid=,pgid=,state=,lstart=');
    return rows.flatMap(({ pid, rest }) => {
      const [parent, group, state = '', ...date] = rest.split(/ +/);
      const row = { pid, parent: Number(parent), group: Number(group), start: Date.parse(`${date.join(' ')} UTC`) };
      return row.start >= since && !state.startsWith('Z') ? [row] : [];
    });
  },
  async workingIn(folder) {
    const listing = await run('/usr/sbin/lsof', ['-a', '-u', String(uid), '-d', 'cwd', '-Fpn']);
    return [...listing.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm)]
      .filter(([, , cwd = '']) => isWithin(folder, cwd))
      .map(([, pid]) => Number(pid));
  },
  async variable(pids, name) {
    const rows = pids.length === 0 ? [] : await ps('-E', '-ww', '-o', 'pid=,command=', '-p', pids.join(','));
    return valuesIn(rows, new RegExp(` ${name}=(\\S*)`));
  },
  markedInShell: (name, value) =>
    `ps -xEww -o pid=,command= | awk -v value="${value}" 'index($0, " ${name}=" value) { print $1 }'`,
};

function valuesIn(rows: { pid: number; rest: string }[], pattern: RegExp): Map<number, string> {
  return new Map(
    rows.flatMap(
      ({ pid, rest }) =>
        pattern
          .exec(rest)
          ?.slice(1)
          .map((value) => [pid, value] as const) ?? [],
    ),
  );
}

async function ps(...args: string[]): Promise<{ pid: number; rest: string }[]> {
  const rows = (await run('/bin/ps', args)).matchAll(/^ *(\d+) +(.*)$/gm);
  return [...rows].map(([, pid, rest = '']) => ({ pid: Number(pid), rest: rest.trim() }));
}

async function run(file: string, args: string[]): Promise<string> {
  return (await execa(file, args, { env: { LC_ALL: 'en_US.UTF-8', TZ: 'UTC' }, extendEnv: false, reject: false }))
    .stdout;
}

export const processTable: ProcessTable = process.platform === 'darwin' ? macos : linux;
