import { tmpdir } from 'node:os';
import { isWithin, realPath } from '../system/real-path.ts';
import type { Machine } from './environment.ts';
import { privateFiles } from './private-files.ts';

/** The host's sockets and devices are anywhere in these. */
const SOCKET_TREES = ['/run', '/var/run', '/dev', '/proc'];
/** These hold sockets too, but a folder in them is like any other. */
const SOCKET_FOLDERS = ['/tmp', '/var/tmp', tmpdir()];
/** Removable disks are mounted here. */
const DISKS = '/run/media';

export type ClosedReason = 'bot' | 'credentials' | 'sockets';

/** The real paths that no setting opens. */
export interface ClosedPaths {
  bot: string[];
  credentials: string[];
}

export function closedPaths({ paths, env }: Machine): ClosedPaths {
  // The temporary files of the owner's own Claude Code sessions.
  const sessions = `/tmp/claude-${process.getuid?.()}`;
  return {
    bot: [paths.data, paths.envFile],
    // Dotfile managers link these elsewhere, and it is the target that holds the secret.
    credentials: [...privateFiles(paths.home, env), ...(paths.secrets ?? []), sessions].map((path) => realPath(path)),
  };
}

/** Why a folder can never be opened, if it cannot: it is, holds or lies in something that must stay hidden. */
export function whyClosed(machine: Machine, path: string): ClosedReason | undefined {
  const real = realPath(path);
  const overlaps = (closed: string): boolean => isWithin(closed, real) || isWithin(real, closed);
  const { bot, credentials } = closedPaths(machine);
  if (bot.some(overlaps)) return 'bot';
  if (holdsSockets(real)) return 'sockets';
  return credentials.some(overlaps) ? 'credentials' : undefined;
}

let socketPlaces: { trees: string[]; all: string[] } | undefined;

export function holdsSockets(real: string): boolean {
  const resolve = (paths: string[]): string[] => paths.map((path) => realPath(path));
  socketPlaces ??= { trees: resolve(SOCKET_TREES), all: resolve([...SOCKET_TREES, ...SOCKET_FOLDERS]) };
  const isInTree = socketPlaces.trees.some((tree) => isWithin(tree, real)) && !isWithin(DISKS, real);
  return isInTree || socketPlaces.all.some((folder) => isWithin(real, folder));
}
