// sandbox-runtime's own wrapping cannot put a folder at /tmp, and leaves placeholder files for the paths that it
// protects. So bubblewrap is called directly, on an empty root to which the rules add what may be seen.
import { lstatSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../system/errors.ts';
import { isWithin } from '../system/real-path.ts';
import { accessTo, type FileRule, outermostFirst } from './file-system.ts';
import type { SandboxSpec } from './spec.ts';

/** Where the bot's sockets are, on a path that is short whatever the data folder's is. */
export const RUN_FOLDER = '/run/teamlead';

const ISOLATION = [
  ...['--unshare-user', '--unshare-pid', '--unshare-net', '--unshare-ipc', '--unshare-uts', '--unshare-cgroup-try'],
  ...['--cap-drop', 'ALL', '--die-with-parent', '--new-session', '--proc', '/proc', '--dev', '/dev'],
];

export function bubblewrapArguments(spec: SandboxSpec, rules: FileRule[], runFolder: string): string[] {
  const emptyFile = join(runFolder, 'empty');
  writeFileSync(emptyFile, '');
  const applied: FileRule[] = [];
  const mounts: string[] = [];
  const emptyFolders: string[] = [];
  for (const rule of outermostFirst(rules)) {
    const { path, access } = rule;
    const stats = accessTo(applied, path) === access ? undefined : attempt(() => statSync(path));
    if (!stats) continue;
    applied.push(rule);
    if (access !== 'hidden') mounts.push(access === 'write' ? '--bind' : '--ro-bind', path, path);
    else if (!stats.isDirectory()) mounts.push('--ro-bind', emptyFile, path);
    else {
      mounts.push('--tmpfs', path);
      emptyFolders.push(path);
    }
  }
  const links = Object.entries(spec.links).filter(([path]) => accessTo(applied, path) === 'hidden');
  const inTmp = foldersInTmp(spec.folders.tmp, [...applied.map(({ path }) => path), ...links.map(([path]) => path)]);
  return [
    ...ISOLATION,
    ...['--bind', spec.folders.tmp, '/tmp', '--ro-bind', runFolder, RUN_FOLDER],
    ...['--symlink', '/tmp', '/var/tmp'].filter(() => !applied.some(({ path }) => isWithin('/var/tmp', path))),
    ...inTmp.flatMap((path) => ['--tmpfs', path]),
    ...mounts,
    ...links.flatMap(([path, target]) => ['--symlink', target, path]),
    // A write elsewhere should fail, not vanish with the sandbox.
    ...[...emptyFolders, ...inTmp, '/'].flatMap((path) => ['--remount-ro', path]),
  ];
}

/**
 * What lies under the host's /tmp is mounted inside the member's own. There it gets a parent that the member cannot
 * change, and no link may wait in that parent's place, since bubblewrap would follow it.
 */
function foldersInTmp(tmp: string, paths: string[]): string[] {
  const nameOf = (path: string): string => path.split('/')[2] ?? '';
  const inside = paths.filter((path) => path.startsWith('/tmp/'));
  for (const name of new Set(inside.map(nameOf))) {
    const stats = lstatSync(join(tmp, name), { throwIfNoEntry: false });
    if (stats && !stats.isDirectory()) rmSync(join(tmp, name));
  }
  const parents = inside.filter((path) => dirname(path) !== '/tmp').map((path) => `/tmp/${nameOf(path)}`);
  return [...new Set(parents)].filter((path) => !inside.includes(path));
}
