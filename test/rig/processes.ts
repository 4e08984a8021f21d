import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';

const KERNEL_THREAD = 0x200000;

export const canListProcesses = process.platform === 'linux';

/** The living processes of the world in `root`: the bot's descendants, and strays with theirs. Not the bot itself. */
export function processesOf(root: string, botPid?: number) {
  const all = readdirSync('/proc')
    .filter((entry) => /^\d+$/.test(entry))
    .flatMap((pid) => unlessGone(() => inspect(Number(pid))) ?? []);
  const family = new Set(
    all.map(({ pid }) => pid).filter((pid) => pid === botPid || unlessGone(() => livesIn(root, pid))),
  );
  // A set visits what is added while it is being walked, so this reaches every generation.
  for (const parent of family) {
    for (const { pid, parentPid } of all) if (parentPid === parent) family.add(pid);
  }
  return all
    .filter(({ pid }) => family.has(pid) && pid !== botPid)
    .flatMap((member) => unlessGone(() => ({ ...member, ...commandOf(member.pid) })) ?? []);
}

export function killProcessesOf(root: string) {
  for (const { pid } of processesOf(root)) unlessGone(() => process.kill(pid, 'SIGKILL'));
}

function inspect(pid: number) {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const [state, parentPid, , , , , flags] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return state === 'Z' || Number(flags) & KERNEL_THREAD ? undefined : { pid, parentPid: Number(parentPid) };
}

function commandOf(pid: number) {
  const argv = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
  return { program: basename(argv[0] ?? ''), command: argv.join(' ').trim() };
}

/** The working folder finds a stray; `HOME` tells it from the shell of a developer who is looking around. */
function livesIn(root: string, pid: number) {
  if (!readlinkSync(`/proc/${pid}/cwd`).startsWith(`${root}/`)) return false;
  const variables = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
  return variables.find((variable) => variable.startsWith('HOME='))?.startsWith(`HOME=${root}/`) ?? true;
}

/** A process can end, or turn out to be another user's, between any two looks at it. */
function unlessGone<T>(look: () => T) {
  try {
    return look();
  } catch {
    return undefined;
  }
}
