import { readlinkSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { attempt } from './attempt.ts';
import type { Limits } from './limits.ts';

const MOST_LINKS = 40;

/** Each of these shows a process's environment and open files. */
const PROCESS_FOLDERS = ['/proc', '/dev/fd'];

/** Whether a file tool may read `path`. A relative path starts at the workspace. */
export function mayRead(limits: Limits, path: string): boolean {
  return !isHidden(limits, realPath(path, limits.workspace));
}

/** `elsewhere` needs the user's consent; `forbidden` is not to be had even with it. */
export function writeAccess(limits: Limits, path: string): 'inside' | 'elsewhere' | 'forbidden' {
  const real = realPath(path, limits.workspace);
  if (limits.readOnly.some((folder) => isWithin(fold(folder), fold(real)))) return 'forbidden';
  const writable = limits.writable.find((folder) => isWithin(folder, real));
  if (writable === undefined) return isUnder([...limits.hidden, ...PROCESS_FOLDERS], real) ? 'forbidden' : 'elsewhere';
  // Only git has business in a `.git`, and a nested one can make git run code just as the clone's own can.
  return fold(real.slice(writable.length)).split(sep).includes('.git') ? 'forbidden' : 'inside';
}

/** Where `path` leads once every symlink is followed, even if a link dangles or the end does not exist yet. */
export function realPath(path: string, from: string = process.cwd()): string {
  // Not `resolve`: it would cancel `link/..` before the link is followed.
  const pending = (isAbsolute(path) ? path : `${from}${sep}${path}`).split(sep);
  let real: string = sep;
  let links = 0;
  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    const next = join(real, name);
    // The links in /proc lead somewhere else for each process that follows them.
    if (PROCESS_FOLDERS.includes(next)) return next;
    const target = links < MOST_LINKS ? attempt(() => readlinkSync(next)) : undefined;
    if (target === undefined) {
      real = next;
      continue;
    }
    links += 1;
    pending.unshift(...target.split(sep));
    if (isAbsolute(target)) real = sep;
  }
  return spelledAsOnDisk(real);
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** The nearest rule wins, so a desk is open inside the hidden data folder. */
function isHidden(limits: Limits, real: string): boolean {
  return (
    isUnder(PROCESS_FOLDERS, real) ||
    limits.hidden.some(
      (hidden) =>
        isWithin(hidden, real) && !limits.readable.some((open) => isWithin(hidden, open) && isWithin(open, real)),
    )
  );
}

function isUnder(folders: string[], path: string): boolean {
  return folders.some((folder) => isWithin(folder, path));
}

/** macOS opens `~/.SSH` as `~/.ssh`. */
function spelledAsOnDisk(path: string): string {
  for (let existing = path; existing !== sep; existing = dirname(existing)) {
    const spelled = attempt(() => realpathSync.native(existing));
    if (spelled !== undefined) return join(spelled, path.slice(existing.length));
  }
  return path;
}

function fold(path: string): string {
  return path.toLowerCase();
}
