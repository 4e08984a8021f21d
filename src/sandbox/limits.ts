import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { objectFolders } from '../system/git-layout.ts';
import type { Paths } from '../system/paths.ts';
import { realPath } from '../system/real-path.ts';
import { privateFiles } from './private-files.ts';

/** What the work at one desk may touch. All paths are real. */
export interface Limits {
  workspace: string;
  writable: string[];
  /** Inside the writable folders, but they would make git or Claude Code run code. */
  readOnly: string[];
  hidden: string[];
  /** Reopened inside the hidden ones. */
  readable: string[];
  /** Each is `host` or `host:port`. */
  hosts: string[];
}

export interface Occupant {
  folders: string;
  team: string;
  /** The path of the user's repository. Without it, the team works in the bot's own. */
  project?: string | undefined;
  /** Every host that may be reached: `packageHosts(…)` and those that the user approved. */
  hosts?: string[] | undefined;
}

const RUNS_CODE = ['.git/config', '.git/hooks', '.claude/settings.json', '.claude/settings.local.json', '.mcp.json'];

/** Listed only where they exist: the sandbox covers a missing path with an empty file, which git would choke on. */
const REDIRECTS_GIT = ['.git/commondir', '.git/objects/info/alternates'];

/** The sandbox runs helpers from here inside itself, and the bot may well be installed in the projects folder. */
const HELPERS = join(createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime/package.json'), '../..');

export function limitsFor(paths: Paths, { folders, team, project, hosts = [] }: Occupant): Limits {
  const { workspace, inbox, tmp } = paths.job(folders);
  const inWorkspace = (path: string): string => join(workspace, path);
  const writable = [workspace, tmp, paths.cache(team)];
  const hidden = [
    paths.envFile,
    paths.data,
    paths.projects,
    project,
    ...(paths.secrets ?? []),
    ...privateFiles(paths.home),
  ]
    .filter((path) => path !== undefined)
    // Dotfile managers link these elsewhere, and it is the target that holds the secret.
    .map((path) => (existsSync(path) ? realPath(path) : path));
  return {
    workspace,
    writable,
    readOnly: [...RUNS_CODE.map(inWorkspace), ...REDIRECTS_GIT.map(inWorkspace).filter(existsSync)],
    hidden: [...new Set(hidden)],
    readable: [...writable, inbox, HELPERS, ...objectFolders(project ?? paths.ownRepository(team))],
    hosts: [...new Set(hosts)],
  };
}
