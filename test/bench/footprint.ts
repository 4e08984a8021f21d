// What the bot holds of the machine. Linux only: it reads /proc.
import { readdirSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import type { World } from '../rig/world.ts';

const KIB_PER_MIB = 1024;

/** Proportional set size in MiB, of the bot and all that it has started. */
export function treePss({ bot }: World) {
  const pids = [bot.pid, ...bot.processes().map(({ pid }) => pid)];
  const kibibytes = pids.map((pid) => /^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]);
  return kibibytes.reduce((sum, size) => sum + Number(size), 0) / KIB_PER_MIB;
}

/** In MiB. Unlike PSS it leaves out Node's own pages, whose share changes with what else is running. */
export function ownMemory({ bot }: World) {
  return Number(/^RssAnon:\s+(\d+)/m.exec(readFileSync(`/proc/${bot.pid}/status`, 'utf8'))?.[1]) / KIB_PER_MIB;
}

export const openFiles = ({ bot }: World) => readdirSync(`/proc/${bot.pid}/fd`).length;

/** In MiB on disk. A path that does not exist takes none. */
export async function diskUse(...paths: string[]) {
  if (paths.length === 0) return 0;
  const { stdout } = await execa('du', ['--summarize', '--total', '-k', ...paths], { reject: false });
  return Number.parseInt(stdout.split('\n').at(-1) ?? '', 10) / KIB_PER_MIB;
}
