import { basename, dirname } from 'node:path';

/**
 * A socket's address holds only about 100 bytes, and a data folder's path can be longer. So `open`, which must bind or
 * connect before it returns, is given a short path from within the folder.
 */
export function byShortPath<T>(socket: string, open: (path: string) => T): T {
  const workingFolder = process.cwd();
  process.chdir(dirname(socket));
  try {
    return open(basename(socket));
  } finally {
    process.chdir(workingFolder);
  }
}
