import { existsSync, readdirSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { type Environment, searchPath } from '../system/environment.ts';
import { attempt } from '../system/errors.ts';
import { realPath } from '../system/real-path.ts';

const ON_LINUX = [
  ...['/lib', '/lib32', '/lib64', '/libx32', '/sys', '/snap', '/gnu/store', '/home/linuxbrew/.linuxbrew'],
  ...['/var/lib/dpkg', '/var/lib/gems', '/var/lib/texmf', '/var/lib/ca-certificates', '/var/cache/fontconfig'],
];
const ON_MACOS = [
  ...['/System/Library', '/System/Cryptexes', '/System/Volumes/Preboot', '/System/iOSSupport', '/Library'],
  ...['/Applications', '/var/db/timezone', '/var/db/dyld', '/var/db/xcode_select_link', '/var/select'],
];

/** The last few are often links to somewhere else. */
export const SYSTEM_FOLDERS = [
  ...['/usr', '/bin', '/sbin', '/etc', '/opt', '/nix/store', '/nix/var/nix/profiles', '/run/current-system'],
  ...(process.platform === 'darwin' ? ON_MACOS : ON_LINUX),
  ...['/etc/resolv.conf', '/etc/hosts', '/etc/localtime', '/etc/ssl/certs'],
];

/** Each variable moves a toolchain out of its usual places in the home folder. */
const ROOTS = {
  NVM_DIR: ['.nvm', '.config/nvm'],
  FNM_DIR: ['.local/share/fnm', '.fnm', 'Library/Application Support/fnm'],
  VOLTA_HOME: ['.volta'],
  MISE_DATA_DIR: ['.local/share/mise'],
  ASDF_DIR: [],
  ASDF_DATA_DIR: ['.asdf'],
  PYENV_ROOT: ['.pyenv'],
  RBENV_ROOT: ['.rbenv'],
  RUSTUP_HOME: ['.rustup'],
  SDKMAN_DIR: ['.sdkman'],
  GOROOT: [],
  JAVA_HOME: [],
  DEVELOPER_DIR: [],
  CONDA_PREFIX: [],
} satisfies Record<string, string[]>;

const IN_HOME = [
  ...['miniconda3', 'anaconda3', 'miniforge3', 'mambaforge', 'micromamba', '.local/share/mamba', '.conda/envs'],
  ...['.local/share/uv/tools', '.local/share/pipx/venvs', '.local/pipx/venvs', '.local/share/pypoetry/venv'],
  ...['.fonts', '.local/share/fonts', 'Library/Fonts', '.config/fontconfig', '.tool-versions'],
];

/** Folders of things that a tool downloads, with the depth at which each thing lies. A job can add its own beside them. */
const DOWNLOADS = {
  '.local/bin': 1,
  '.cargo/bin': 1,
  'go/bin': 1,
  '.local/share/uv/python': 1,
  '.cache/node/corepack/v1': 2,
  '.cache/ms-playwright': 1,
  'Library/Caches/ms-playwright': 1,
  '.cache/puppeteer': 2,
  '.cache/Cypress': 1,
  '.cache/node-gyp': 1,
};
const DOWNLOADS_MOVED_BY: Record<string, [variable: string, folder: string]> = {
  '.local/share/uv/python': ['UV_PYTHON_INSTALL_DIR', ''],
  '.cache/node/corepack/v1': ['COREPACK_HOME', 'v1'],
  [process.platform === 'darwin' ? 'Library/Caches/ms-playwright' : '.cache/ms-playwright']: [
    'PLAYWRIGHT_BROWSERS_PATH',
    '',
  ],
};

/** Beside a `bin`, these show that the whole folder is one toolchain: conda, a virtualenv, Go or a JDK. */
const WHOLE_PREFIX = ['conda-meta', 'pyvenv.cfg', 'pkg/tool', 'lib/modules'];
const PREFIX_PARTS = ['bin', 'lib', 'lib64', 'libexec', 'include', 'share'];

export interface Toolchains {
  /** Files and folders to make readable. They need not exist, and may be links. */
  paths: string[];
  variables: Record<string, string>;
  /** For the private home folder, so that `~/.nvm` and the like lead where they do for the owner. */
  homeLinks: Record<string, string>;
  homeFiles: Record<string, string>;
}

export function findToolchains(home: string, env: Environment): Toolchains {
  const inHome = (name: string): string => join(home, name);
  const roots = Object.entries(ROOTS).flatMap(([name, places]) => {
    const path = [env[name], ...places.map(inHome)].find((place) => place && isAbsolute(place) && existsSync(place));
    return path ? [[name, path] as const] : [];
  });
  const usual = [...Object.values(ROOTS).flat(), ...IN_HOME].filter((name) => existsSync(inHome(name)));
  const downloads = Object.entries(DOWNLOADS).map(([name, depth]) => {
    const [variable = '', folder = ''] = DOWNLOADS_MOVED_BY[name] ?? [];
    const moved = env[variable];
    return { name, depth, path: moved && isAbsolute(moved) ? join(moved, folder) : inHome(name) };
  });
  const sites = namesIn(inHome('.local/lib'))
    .filter((name) => name.startsWith('python'))
    .map((name) => `.local/lib/${name}/site-packages`);
  const programs = [...searchPath(env).split(delimiter), inHome('.local/bin')].filter(isAbsolute);
  return {
    paths: [
      ...roots.map(([, path]) => path),
      ...[...usual, ...sites].map(inHome),
      ...downloads.map(({ path }) => path),
      ...[...new Set(programs)].flatMap((folder) => [...withPrefix(folder, home), ...linkedFrom(folder, home)]),
      ...installationOf(process.execPath, home),
    ],
    variables: Object.fromEntries(roots),
    homeLinks: Object.fromEntries([
      ...usual.map((name) => [name, inHome(name)]),
      ...downloads.flatMap(({ name, path, depth }) =>
        entriesAt(path, depth).map((entry) => [join(name, entry), join(path, entry)]),
      ),
    ]),
    // Python then finds the owner's `pip install --user`, and can still install more.
    homeFiles: Object.fromEntries(sites.map((name) => [`${name}/owner.pth`, `${inHome(name)}\n`])),
  };
}

/** A folder of programs, with the libraries beside it. */
function withPrefix(folder: string, home: string): string[] {
  const prefix = dirname(realPath(folder));
  const isShared = ['/', home, join(home, '.local')].includes(prefix);
  if (isShared || !/^(s?bin|condabin)$/.test(basename(folder))) return [folder];
  if (WHOLE_PREFIX.some((name) => existsSync(join(prefix, name)))) return [folder, prefix];
  return [folder, ...PREFIX_PARTS.map((name) => join(prefix, name))];
}

/** What the links in a folder of programs lead to. The system's own lead only to the system. */
function linkedFrom(folder: string, home: string): string[] {
  if (/^(\/usr)?\/s?bin\/?$/.test(folder)) return [];
  return (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isSymbolicLink())
    .flatMap(({ name }) => installationOf(join(folder, name), home));
}

function installationOf(program: string, home: string): string[] {
  const real = realPath(program);
  const packages = /^.*?\/node_modules(?=\/)/.exec(real)?.[0];
  if (packages) return [program, packages];
  return basename(dirname(real)) === 'bin' ? [program, ...withPrefix(dirname(real), home)] : [program];
}

/** Without a tool's lock files and records, which it has to be able to write. */
function entriesAt(folder: string, depth: number): string[] {
  const names = namesIn(folder).filter((name) => !/^(\.|__)/.test(name));
  if (depth === 1) return names;
  return names.flatMap((name) => entriesAt(join(folder, name), depth - 1).map((entry) => join(name, entry)));
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? (attempt(() => readdirSync(folder)) ?? []) : [];
}
