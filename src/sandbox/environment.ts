import { join } from 'node:path';
import { type Environment, pick, searchPath } from '../system/environment.ts';
import type { Paths } from '../system/paths.ts';
import { mirrorVariables } from './package-hosts.ts';

const PASSED_ON = [
  /^(USER|LOGNAME|SHELL|TZ|TMPDIR|LANG|LANGUAGE|LC_[A-Z]+)$/,
  // For an approved ssh. The socket itself is hidden in the sandbox.
  /^SSH_AUTH_SOCK$/,
  /^(https?|all|no)_proxy$/i,
  /^(SSL_CERT_FILE|SSL_CERT_DIR|NODE_EXTRA_CA_CERTS|REQUESTS_CA_BUNDLE|CURL_CA_BUNDLE|GIT_SSL_CAINFO|UV_NATIVE_TLS)$/,
  /^(JAVA_HOME|GOROOT|RUSTUP_HOME|PYENV_ROOT|RBENV_ROOT|NVM_DIR|VOLTA_HOME|ASDF_DATA_DIR|DEVELOPER_DIR)$/,
];

/** The home folder is read-only in the sandbox, so each tool is given a folder in the team's cache instead. */
const CACHES = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  pnpm_config_store_dir: 'pnpm',
  PNPM_HOME: 'pnpm',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-berry',
  COREPACK_HOME: 'corepack',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  POETRY_CACHE_DIR: 'poetry',
  CARGO_HOME: 'cargo',
  GOMODCACHE: 'go-modules',
  GOCACHE: 'go-build',
  GOPATH: 'go',
  BUNDLE_USER_CACHE: 'bundler',
  GEM_SPEC_CACHE: 'gem-specs',
  GRADLE_USER_HOME: 'gradle',
  CONDA_PKGS_DIRS: 'conda',
};

/** The whole environment of a command at a desk. It is built from an allow-list, so no token or key is in it. */
export function commandEnvironment(
  paths: Paths,
  source: Environment,
  { folders, team }: { folders: string; team: string },
): Record<string, string> {
  const cache = paths.cache(team);
  const variables = [
    ...PASSED_ON.flatMap((names) => Object.entries(pick(source, names))),
    ...Object.entries(CACHES).map(([name, folder]) => [name, join(cache, folder)]),
  ];
  return {
    ...Object.fromEntries(variables.filter(([, value]) => value !== undefined)),
    ...mirrorVariables(paths.home, source),
    HOME: paths.home,
    PATH: searchPath(source),
    // The sandbox hands this to its commands as TMPDIR, and keeps its own sockets on a shorter path.
    CLAUDE_CODE_TMPDIR: paths.job(folders).tmp,
    MAVEN_OPTS: `-Dmaven.repo.local=${join(cache, 'maven')}`,
    GIT_TERMINAL_PROMPT: '0',
    GIT_LFS_SKIP_SMUDGE: '1',
    npm_config_update_notifier: 'false',
  };
}
