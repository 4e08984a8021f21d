import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { attempt } from './errors.ts';

const MOST_LINKS = 40;

/** Each of these shows a process's environment and open files. */
export const PROCESS_FOLDERS = ['/proc', '/dev/fd'];

interface Walk {
  onLink?(link: string, target: string): void;
  /** Where a path is on this machine, if it is one that a sandbox sees. */
  onHost?(path: string): string;
}

/** Where `path` leads once every symlink is followed, even if a link dangles or the end does not exist yet. */
export function realPath(path: string, from: string = process.cwd(), { onLink, onHost }: Walk = {}): string {
  // Not `resolve`: it would cancel `link/..` before the link is followed.
  const pending = (isAbsolute(path) ? path : `${from}${sep}${path}`).split(sep);
  let real: string = sep;
  let links = 0;
  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    const next = join(real, name);
    // The links in /proc lead somewhere else for each process that follows them.
    if (PROCESS_FOLDERS.includes(next)) return next;
    const target = links < MOST_LINKS ? linkAt(onHost?.(next) ?? next) : undefined;
    if (target === undefined) {
      real = next;
      continue;
    }
    links += 1;
    onLink?.(next, target);
    pending.unshift(...target.split(sep));
    if (isAbsolute(target)) real = sep;
  }
  return onHost ? real : spelledAsOnDisk(real);
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** It looks before it reads, since an error for each plain folder on the way would cost more than all the rest. */
function linkAt(path: string): string | undefined {
  return attempt(() => (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined));
}

/** macOS opens `~/.SSH` as `~/.ssh`. */
function spelledAsOnDisk(path: string): string {
  for (let existing = path; existing !== sep; existing = dirname(existing)) {
    const spelled = existsSync(existing) ? attempt(() => realpathSync.native(existing)) : undefined;
    if (spelled !== undefined) return join(spelled, path.slice(existing.length));
  }
  return path;
}
