import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { attempt } from '../../src/system/errors.ts';
import { createPaths, type Paths } from '../../src/system/paths.ts';

export const env = { PATH: process.env.PATH ?? '' };

/** A machine of its own, with the data and the projects in its home folder, removed after the test. */
export function scratchPaths(): Paths & { projects: string } {
  const root = mkdtempSync(join(tmpdir(), 'teamlead-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const home = join(root, 'home');
  mkdirSync(join(home, 'projects'), { recursive: true });
  const paths = createPaths({
    home,
    data: join(home, '.teamlead'),
    projects: join(home, 'projects'),
    envFile: join(root, '.env'),
  });
  return { ...paths, projects: join(paths.home, 'projects') };
}

/** A zombie counts as dead: in a container, nothing may be there to reap it. */
export function isAlive(pid: number): boolean {
  const zombie = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))?.includes(') Z ');
  return !zombie && attempt(() => process.kill(pid, 0)) === true;
}
