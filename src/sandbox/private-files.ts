import { readFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../system/environment.ts';
import { attempt } from '../system/errors.ts';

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

/** Each of these moves a tool's credentials out of their usual place. */
const NAMED_BY = [
  ...['CLAUDE_CONFIG_DIR', 'CLAUDE_CODE_CLIENT_KEY', 'GH_CONFIG_DIR', 'GNUPGHOME', 'NETRC', 'SSH_AUTH_SOCK'],
  ...['AWS_CONFIG_FILE', 'AWS_SHARED_CREDENTIALS_FILE', 'AWS_WEB_IDENTITY_TOKEN_FILE', 'AZURE_CONFIG_DIR'],
  ...['GOOGLE_APPLICATION_CREDENTIALS', 'CLOUDSDK_CONFIG', 'KUBECONFIG', 'DOCKER_CONFIG'],
];

/** The temporary files of the owner's own Claude Code sessions. */
const OWNER_SESSIONS = `/tmp/claude-${process.getuid?.()}`;

/** The usual places of the owner's credentials and conversations. */
export function privateFiles(home: string): string[] {
  const inHome = (path: string): string => join(home, path);
  const holdsCredential = (file: string): boolean => CREDENTIAL.test(attempt(() => readFileSync(file, 'utf8')) ?? '');
  return [OWNER_SESSIONS, ...PRIVATE_IN_HOME.map(inHome), ...MAYBE_PRIVATE.map(inHome).filter(holdsCredential)];
}

/** Where the owner's environment has moved some of them. */
export function movedPrivateFiles(env: Environment): string[] {
  const { XDG_CONFIG_HOME: config } = env;
  const inConfig = PRIVATE_IN_HOME.filter((path) => path.startsWith('.config/')).map(
    (path) => config && join(config, path.slice('.config/'.length)),
  );
  return [...NAMED_BY.flatMap((name) => env[name]?.split(delimiter)), ...inConfig].filter(
    (path): path is string => !!path && isAbsolute(path),
  );
}
