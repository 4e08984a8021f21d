import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { objectFolders } from '../system/git-layout.ts';
import { isWithin, realPath } from '../system/real-path.ts';
import { closedPaths, holdsSockets } from './closed-paths.ts';
import { javaAgent, type Machine } from './environment.ts';
import { isPrivateName, privateFilesIn } from './private-files.ts';
import { SYSTEM_FOLDERS } from './toolchains.ts';

/** What may be done with a real path and all under it. The nearest rule counts, and of equal ones the last. */
export interface FileRule {
  path: string;
  access: 'hidden' | 'read' | 'write';
}

/** Whatever no rule covers is hidden. */
export function accessTo(rules: FileRule[], real: string): FileRule['access'] {
  return outermostFirst(rules.filter(({ path }) => isWithin(path, real))).at(-1)?.access ?? 'hidden';
}

/** In this order each rule overrides those before it. A path's overridden rules are left out. */
export function outermostFirst(rules: FileRule[]): FileRule[] {
  return [...new Map(rules.map((rule) => [rule.path, rule])).values()].sort((a, b) => a.path.length - b.path.length);
}

export function rulesFor(access: FileRule['access'], paths: string[]): FileRule[] {
  return paths.map((path) => ({ path, access }));
}

/** The supervisor's code, in the sources and in the build alike. */
const BOT_CODE = dirname(import.meta.dirname);

/** What a job can see of the machine, apart from its own folders. */
export interface FileSystem {
  rules: FileRule[];
  /** The symlinks on the way to readable paths, with their targets. */
  links: Record<string, string>;
  /** The folders that the owner opened. */
  opened: string[];
  /** Not to be written even with the user's consent. */
  forbidden: string[];
}

/** `tools` are the paths that toolchains and their variables need. */
export function visibleFileSystem(
  machine: Machine,
  request: { repository: string; read?: string[] },
  tools: string[],
): FileSystem {
  const { paths, env } = machine;
  const links: Record<string, string> = {};
  function resolve(wanted: string[], isAllowed: (real: string) => boolean = () => true): string[] {
    return [...new Set(wanted)].filter(existsSync).flatMap((path) => {
      const onTheWay: Record<string, string> = {};
      const real = realPath(path, '/', { onLink: (link, target) => Object.assign(onTheWay, { [link]: target }) });
      if (!isAllowed(real)) return [];
      Object.assign(links, onTheWay);
      return [real];
    });
  }

  const closed = Object.values(closedPaths(machine)).flat();
  const mayOpen = (real: string): boolean => !holdsSockets(real) && !closed.some((path) => isWithin(path, real));
  const repository = realPath(request.repository);
  const projects = [repository, ...(paths.projects ? [paths.projects] : [])];
  const personal = [paths.home, ...projects];
  const isToolchain = (real: string): boolean => mayOpen(real) && !personal.some((path) => isWithin(real, path));

  const system = resolve(SYSTEM_FOLDERS);
  const toolchains = resolve(tools, isToolchain);
  const opened = resolve(request.read ?? [], mayOpen);
  const isOpened = (path: string): boolean => opened.some((folder) => isWithin(folder, path));
  const secrets = [...closed, ...privateFilesIn(toolchains, env).map((path) => realPath(path))];
  const rules = [
    ...rulesFor('read', system),
    // These may lie in a system folder, such as /opt.
    ...rulesFor(
      'hidden',
      personal.filter((path) => path !== '/' && !isOpened(path) && !system.includes(path)),
    ),
    ...rulesFor(
      'read',
      [...toolchains, ...opened].filter((real) => !secrets.some((path) => isWithin(path, real))),
    ),
    ...rulesFor('hidden', secrets),
    ...rulesFor('read', [...objectFolders(repository), ...resolve([BOT_CODE, javaAgent(), process.execPath])]),
  ];
  return { rules: outermostFirst(rules), links, opened, forbidden: [...secrets, ...projects] };
}

/** A data set may hold millions of files, so the search of an opened folder stops here, having gone level by level. */
const MOST_ENTRIES = 20_000;

/** The spec's rules, and what has to be hidden in the readable folders as they are now. */
export async function rulesAtLaunch(spec: FileSystem, runFolder: string): Promise<FileRule[]> {
  const found = await Promise.all([boundSockets(), ...spec.opened.map((folder) => privateEntries(spec, folder))]);
  const exposed = found.flat().filter((path) => accessTo(spec.rules, path) === 'read');
  return [...spec.rules, ...rulesFor('hidden', exposed), ...rulesFor('read', [runFolder])];
}

/** A read-only mount does not stop a connection to a socket. On macOS, which has no such list, the profile does. */
async function boundSockets(): Promise<string[]> {
  const table = await readFile('/proc/net/unix', 'utf8').catch(() => '');
  return [...new Set(table.match(/(?<=\d )\/.*/g))].map((path) => realPath(path));
}

async function privateEntries(spec: FileSystem, root: string): Promise<string[]> {
  const found: string[] = [];
  const folders = [root];
  let seen = 0;
  for (const folder of folders) {
    if (seen > MOST_ENTRIES) break;
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      seen += 1;
      const path = join(folder, entry.name);
      if (entry.isSocket() || entry.isFIFO() || isPrivateName(spec, path)) found.push(realPath(path));
      else if (entry.isDirectory() && !['node_modules', 'objects'].includes(entry.name)) folders.push(path);
    }
  }
  return found;
}
