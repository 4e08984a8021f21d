import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { type Environment, pick, searchPath } from '../system/environment.ts';
import type { Paths } from '../system/paths.ts';

/** The owner's folders and variables, from which a sandbox's are derived. */
export interface Machine {
  paths: Paths;
  env: Environment;
}

const PASSED_ON = [
  /^(USER|LOGNAME|SHELL|TZ|TZDIR|LANG|LANGUAGE|LC_[A-Z]+|LOCALE_ARCHIVE|FONTCONFIG_(FILE|PATH))$/,
  /^((NIX_)?SSL_CERT_FILE|SSL_CERT_DIR|NODE_EXTRA_CA_CERTS|REQUESTS_CA_BUNDLE|CURL_CA_BUNDLE|GIT_SSL_CAINFO|UV_NATIVE_TLS)$/,
  /^((PYENV|RBENV|ASDF_\w+|MISE_\w+)_VERSION|RUSTUP_TOOLCHAIN|GOTOOLCHAIN|CONDA_(EXE|DEFAULT_ENV)|npm_config_nodedir)$/,
];

/** For an approved ssh, a GPU job, or a download. */
const PASSED_ON_OUTSIDE = /^(SSH_AUTH_SOCK|CUDA_\w+|LD_LIBRARY_PATH|(https?|all|no)_proxy)$/i;

/** Java heeds neither `HOME` nor the proxy's variables. This agent of sandbox-runtime's teaches it the latter. */
export function javaAgent(): string {
  const library = dirname(createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime/package.json'));
  return join(library, 'vendor/java-proxy-agent/srt-proxy-agent.jar');
}

/** Outside the sandbox the home folder is the owner's, so each tool is given a cache of the job's instead. */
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

/** It is built from an allow-list, so no token or key is in it. */
function commonEnvironment(source: Environment): Environment {
  return {
    ...Object.assign({}, ...PASSED_ON.map((names) => pick(source, names))),
    GIT_TERMINAL_PROMPT: '0',
    GIT_LFS_SKIP_SMUDGE: '1',
    // Go would make its cache read-only, and so hard to remove with the job.
    GOFLAGS: '-modcacherw',
    npm_config_update_notifier: 'false',
  };
}

export function confinedEnvironment(source: Environment, home: string, hasPyenv: boolean): Environment {
  return {
    ...commonEnvironment(source),
    HOME: home,
    PATH: [searchPath(source), ...['.local/bin', 'go/bin', '.cargo/bin'].map((name) => join(home, name))].join(
      delimiter,
    ),
    JAVA_TOOL_OPTIONS: `"-javaagent:${javaAgent()}" "-Duser.home=${home}"`,
    NODE_USE_ENV_PROXY: '1',
    // pyenv's `pip install` ends by rewriting the shims, and would fail since they are read-only.
    ...(hasPyenv && { 'BASH_FUNC_pyenv-rehash%%': '() { :; }' }),
  };
}

export function unconfinedEnvironment(source: Environment, home: string, cache: string): Environment {
  return {
    ...commonEnvironment(source),
    ...pick(source, PASSED_ON_OUTSIDE),
    ...Object.fromEntries(Object.entries(CACHES).map(([name, folder]) => [name, join(cache, folder)])),
    HOME: home,
    PATH: searchPath(source),
    MAVEN_OPTS: `-Dmaven.repo.local=${join(cache, 'maven')}`,
  };
}
