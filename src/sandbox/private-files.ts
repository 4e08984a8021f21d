import { globSync, readFileSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { type Environment, pick } from '../system/environment.ts';
import { attempt } from '../system/errors.ts';
import { isWithin } from '../system/real-path.ts';

const PRIVATE_IN_HOME = [
  ...['.claude', '.claude.json', '.claude.json.backup', '.config/anthropic', '.codex'],
  ...['.ssh', '.gnupg', '.netrc', '.password-store', '.local/share/keyrings', 'Library/Keychains'],
  ...['.git-credentials', '.config/git/credentials', '.config/gh', '.config/glab-cli', '.config/hub'],
  ...['.aws', '.azure', '.config/gcloud', '.kube', '.docker', '.config/containers/auth.json', '.config/rclone'],
  ...['.terraform.d', '.terraformrc', '.vault-token', '.pgpass', '.my.cnf', '.cache/huggingface/token'],
  ...[
    '.pypirc',
    '.pip',
    '.config/pip',
    '.config/uv',
    '.config/pypoetry',
    '.local/share/uv/credentials',
    '.config/pnpm',
    '.config/composer/auth.json',
  ],
  ...['.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials', '.bundle'],
  ...['.m2/settings-security.xml', '.gradle/gradle.properties'],
  ...['.bash_history', '.zsh_history', '.local/share/fish/fish_history'],
];

const MAYBE_PRIVATE = [
  '.npmrc',
  '.yarnrc',
  '.yarnrc.yml',
  '.bunfig.toml',
  '.m2/settings.xml',
  '.gitconfig',
  '.condarc',
];

/** Where version managers keep each version's own settings. */
const IN_VERSIONS = [
  ...['versions/node/*/etc/npmrc', 'node-versions/*/installation/etc/npmrc', 'tools/image/node/*/etc/npmrc'],
  ...['installs/*/*/etc/npmrc', 'installs/*/*/pip.conf', 'versions/*/pip.conf'],
];

/** A system folder may hold these, and a bot that runs as root could read them. */
const PRIVATE_IN_SYSTEM = [
  ...['/etc/shadow', '/etc/shadow-', '/etc/gshadow', '/etc/gshadow-', '/etc/ssh', '/etc/ssl/private', '/etc/sudoers.d'],
  ...['/etc/apt/auth.conf', '/etc/apt/auth.conf.d', '/etc/NetworkManager', '/etc/wireguard', '/etc/letsencrypt'],
  ...['/etc/environment', '/etc/systemd/system', '/etc/claude-code', '/Library/Application Support/ClaudeCode'],
  ...['/opt/homebrew/var', '/usr/local/var', '/home/linuxbrew/.linuxbrew/var', '/Library/Keychains'],
];

/** These are private in any project. */
const PRIVATE_NAME =
  /\/(\.env(\.(?!example$|sample$|template$)[^/]+)?|\.envrc|\.ssh|\.aws|\.gnupg|\.netrc|\.git-credentials|\.pypirc|\.pgpass|\.credentials\.json|id_(rsa|ecdsa|ed25519))(\/|$)/;
/** These are private only if they hold a credential. */
const SETTINGS_NAME = /\/(\.npmrc|\.yarnrc(\.yml)?|\.condarc|pip\.conf|\.git\/config)$/;
const CREDENTIAL = /_auth|auth(token|ident|orization)|token|passw|passphrase|secret|key|header|\/\/\S*@/i;

/** Each of these moves a tool's credentials out of their usual place. */
const NAMED_BY = [
  ...['CLAUDE_CONFIG_DIR', 'CLAUDE_CODE_CLIENT_KEY', 'GH_CONFIG_DIR', 'GNUPGHOME', 'NETRC', 'SSH_AUTH_SOCK'],
  ...['AWS_CONFIG_FILE', 'AWS_SHARED_CREDENTIALS_FILE', 'AWS_WEB_IDENTITY_TOKEN_FILE', 'AZURE_CONFIG_DIR'],
  ...['GOOGLE_APPLICATION_CREDENTIALS', 'CLOUDSDK_CONFIG', 'KUBECONFIG', 'DOCKER_CONFIG'],
];

/** The usual places of the owner's credentials and conversations. They stay hidden whatever is opened around them. */
export function privateFiles(home: string, env: Environment): string[] {
  const cargo = ['credentials', 'credentials.toml'].flatMap((name) =>
    env.CARGO_HOME ? join(env.CARGO_HOME, name) : [],
  );
  const settings = MAYBE_PRIVATE.map((name) => join(home, name)).filter(holdsCredential);
  return [...PRIVATE_IN_HOME.map((name) => join(home, name)), ...settings, ...cargo, ...movedPrivateFiles(env)];
}

/** What has to be hidden in the system's folders and in these toolchains. */
export function privateFilesIn(toolchains: string[], env: Environment): string[] {
  const settings = [
    ...['/etc/pip.conf', '/etc/xdg/pip/pip.conf', '/etc/uv/uv.toml', '/etc/npmrc', '/usr/etc/npmrc', '/etc/gitconfig'],
    ...['/usr/local/etc/npmrc', '/opt/homebrew/etc/npmrc', '/etc/conda/.condarc'],
    ...[env.PIP_CONFIG_FILE, env.UV_CONFIG_FILE, ...Object.values(pick(env, /^npm_config_(user|global)config$/i))],
    ...globSync(toolchains.filter(isVersionManager).flatMap((root) => IN_VERSIONS.map((name) => join(root, name)))),
    ...toolchains.flatMap((root) => ['etc/npmrc', '.npmrc', '.condarc', 'pip.conf'].map((name) => join(root, name))),
  ];
  return [...PRIVATE_IN_SYSTEM, ...settings.filter((path): path is string => !!path && holdsCredential(path))];
}

/** Whether a path in a folder that the owner opened is one of the usual credential files. */
export function isPrivateName({ opened }: { opened: string[] }, real: string): boolean {
  return opened.some((folder) => {
    if (!isWithin(folder, real)) return false;
    return PRIVATE_NAME.test(real.slice(folder.length)) || (SETTINGS_NAME.test(real) && holdsCredential(real));
  });
}

export function holdsCredential(file: string): boolean {
  const text = attempt(() => (statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : ''));
  return CREDENTIAL.test(text ?? '');
}

function isVersionManager(root: string): boolean {
  return /(nvm|fnm|volta|mise|asdf|pyenv)$/.test(root);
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
