import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { execa } from 'execa';
import { attempt } from './errors.ts';
import { isWithin } from './real-path.ts';

/**
 * Finds this user's processes. Candidates are narrowed first, by age or by folder, so that the environment of a
 * process that cannot be ours is never read.
 */
export interface ProcessTable {
  /** When a process that was just spawned began, on this table's own clock. */
  startOf(pid: number): number;
  startedSince(start: number): Promise<number[]>;
  workingIn(folder: string): Promise<number[]>;
  /** Those with a variable whose `NAME=value` starts with `prefix`. */
  marked(pids: number[], prefix: string): Promise<number[]>;
}

const uid = process.getuid?.();

const linux: ProcessTable = {
  startOf(pid) {
    const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'latin1'));
    // The program's name comes before the numbers, and may hold spaces and brackets.
    return Number(stat?.slice(stat.lastIndexOf(')') + 2).split(' ')[19]);
  },
  startedSince: async (start) => ownProcesses().filter((pid) => linux.startOf(pid) >= start),
  workingIn: async (folder) =>
    ownProcesses().filter((pid) => isWithin(folder, attempt(() => readlinkSync(`/proc/${pid}/cwd`)) ?? '')),
  marked: async (pids, prefix) =>
    pids.filter((pid) => attempt(() => `\0${readFileSync(`/proc/${pid}/environ`, 'latin1')}`.includes(`\0${prefix}`))),
};

function ownProcesses(): number[] {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && attempt(() => statSync(`/proc/${pid}`).uid) === uid);
}

const macos: ProcessTable = {
  // `ps` gives whole seconds.
  startOf: () => Date.now() - 2000,
  async startedSince(start) {
    const rows = await ps('-x', '-U', String(uid), '-o', 'pid=,lstart=');
    return rows.filter(({ rest }) => Date.parse(`${rest} UTC`) >= start).map(({ pid }) => pid);
  },
  async workingIn(folder) {
    const listing = await run('/usr/sbin/lsof', ['-a', '-u', String(uid), '-d', 'cwd', '-Fpn']);
    return [...listing.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm)]
      .filter(([, , cwd = '']) => isWithin(folder, cwd))
      .map(([, pid]) => Number(pid));
  },
  async marked(pids, prefix) {
    const rows = pids.length === 0 ? [] : await ps('-E', '-ww', '-o', 'pid=,command=', '-p', pids.join(','));
    return rows.filter(({ rest }) => rest.includes(` ${prefix}`)).map(({ pid }) => pid);
  },
};

async function ps(...args: string[]): Promise<{ pid: number; rest: string }[]> {
  const rows = (await run('/bin/ps', args)).matchAll(/^ *(\d+) +(.*)$/gm);
  return [...rows].map(([, pid, rest = '']) => ({ pid: Number(pid), rest: rest.trim() }));
}

async function run(file: string, args: string[]): Promise<string> {
  return (await execa(file, args, { env: { LC_ALL: 'en_US.UTF-8', TZ: 'UTC' }, extendEnv: false, reject: false }))
    .stdout;
}

export const processTable: ProcessTable = process.platform === 'darwin' ? macos : linux;
