import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { objectFolders } from '../system/git-layout.ts';
import { isWithin, realPath } from '../system/real-path.ts';
import { closedPaths, holdsSockets } from './closed-paths.ts';
import { javaAgent } from './environment.ts';
import { type FileRule, outermostFirst, rulesFor } from './file-rules.ts';
import { privateFilesIn } from './private-files.ts';
import type { Machine, SpecRequest } from './spec.ts';
import { SYSTEM_FOLDERS } from './toolchains.ts';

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
export function visibleFileSystem(machine: Machine, request: SpecRequest, tools: string[]): FileSystem {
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
