import { sep } from 'node:path';
import { isWithin, PROCESS_FOLDERS } from '../system/real-path.ts';
import type { Limits } from './limits.ts';

/** For a path that `realPath` gave. `elsewhere` needs the user's consent; `forbidden` is not to be had even with it. */
export function writeAccess(limits: Limits, real: string): 'inside' | 'elsewhere' | 'forbidden' {
  if (limits.readOnly.some((folder) => isWithin(folder.toLowerCase(), real.toLowerCase()))) return 'forbidden';
  const writable = limits.writable.find((folder) => isWithin(folder, real));
  if (writable === undefined) {
    return [...limits.hidden, ...PROCESS_FOLDERS].some((folder) => isWithin(folder, real)) ? 'forbidden' : 'elsewhere';
  }
  // Only git has business in a `.git`, and a nested one can make git run code just as the clone's own can.
  return real.slice(writable.length).toLowerCase().split(sep).includes('.git') ? 'forbidden' : 'inside';
}
