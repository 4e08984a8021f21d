import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { realPath } from './access.ts';
import { attempt } from './attempt.ts';
import { objectFolders } from './git-layout.ts';
import type { Places } from './places.ts';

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
  desk: string;
  team: string;
  /** The path of the user's repository. Without it, the team works in the bot's own. */
  project?: string | undefined;
  /** Every host that may be reached: `packageHosts(…)` and those that the user approved. */
  hosts?: string[] | undefined;
}

const RUNS_CODE = ['.git/config', '.git/hooks', '.claude/settings.json', '.claude/settings.local.json', '.mcp.json'];

/** Listed only where they exist: the sandbox covers a missing path with an empty file, which git would choke on. */
const REDIRECTS_GIT = ['.git/commondir', '.git/objects/info/alternates'];

const PRIVATE_IN_HOME = [
  ...['.claude', '.claude.json', '.claude.json.backup', '.config/anthropic', '.codex'],
  ...['.ssh', '.gnupg', '.netrc', '.password-store', '.local/share/keyrings', 'Library/Keychains'],
  ...['.git-credentials', '.config/git/credentials', '.config/gh', '.config/glab-cli', '.config/hub'],
  ...['.aws', '.azure', '.config/gcloud', '.kube', '.docker', '.config/containers/auth.json', '.config/rclone'],
  ...['.terraform.d', '.terraformrc', '.vault-token', '.pgpass', '.my.cnf', '.cache/huggingface/token'],
  ...['.pypirc', '.pip', '.config/pip', '.config/uv', '.config/pypoetry', '.config/pnpm', '.config/composer/auth.json'],
  ...['.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials', '.bundle'],
  ...['.m2/settings-security.xml', '.gradle/gradle.properties'],
  ...['.bash_history', '.zsh_history', '.local/share/fish/fish_history'],
];

/** Yarn and Maven stop at a settings file that they cannot open, so these are hidden only if they need to be. */
const MAYBE_PRIVATE = ['.npmrc', '.yarnrc', '.yarnrc.yml', '.bunfig.toml', '.m2/settings.xml'];
const CREDENTIAL = /auth|token|pass|secret|key|header|\/\/\S*@/i;

/** The sandbox runs helpers from here inside itself, and the bot may well be installed in the projects folder. */
const HELPERS = join(createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime/package.json'), '../..');

/** The temporary files of the owner's own Claude Code sessions. */
const OWNER_SESSIONS = `/tmp/claude-${process.getuid?.()}`;

export function limitsFor(places: Places, { desk, team, project, hosts = [] }: Occupant): Limits {
  const { workspace, inbox, tmp } = places.desk(desk);
  const inWorkspace = (path: string): string => join(workspace, path);
  const inHome = (path: string): string => join(places.home, path);
  const writable = [workspace, tmp, places.cache(team)];
  const hidden = [places.envFile, places.data, places.projects, places.claudeConfig, OWNER_SESSIONS, project]
    .filter((path) => path !== undefined)
    .concat(PRIVATE_IN_HOME.map(inHome))
    .concat(
      MAYBE_PRIVATE.map(inHome).filter((file) => CREDENTIAL.test(attempt(() => readFileSync(file, 'utf8')) ?? '')),
    )
    // Dotfile managers link these elsewhere, and it is the target that holds the secret.
    .map((path) => (existsSync(path) ? realPath(path) : path));
  return {
    workspace,
    writable,
    readOnly: [...RUNS_CODE.map(inWorkspace), ...REDIRECTS_GIT.map(inWorkspace).filter(existsSync)],
    hidden: [...new Set(hidden)],
    readable: [...writable, inbox, HELPERS, ...objectFolders(project ?? places.ownRepository(team))],
    hosts: [...new Set(hosts)],
  };
}
