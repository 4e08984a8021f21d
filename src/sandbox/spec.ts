import { isAbsolute, join, sep } from 'node:path';
import { type Environment, pick, searchPath } from '../system/environment.ts';
import type { JobFolders } from '../system/paths.ts';
import { isWithin, PROCESS_FOLDERS, realPath } from '../system/real-path.ts';
import { confinedEnvironment, type Machine, unconfinedEnvironment } from './environment.ts';
import { type FileSystem, rulesFor, visibleFileSystem } from './file-system.ts';
import { type PrivateHome, privateHome } from './home.ts';
import { hostOf, mirrorVariables, packageHosts, readPackageSettings } from './package-settings.ts';
import { npmrcWithoutLogins, type RegistryLogin, registryLogins } from './registry-logins.ts';
import { findToolchains } from './toolchains.ts';

const NAMES_CERTIFICATES = /(_CA_CERTS|_CA_BUNDLE|_CAINFO|_CERT|_CERT_FILE|_CERT_DIR|_cafile|_SSL_VERIFY)$/;
const NAMES_OTHER_FILES = /^(TZDIR|LOCALE_ARCHIVE|FONTCONFIG_(FILE|PATH))$/;

export interface SpecRequest {
  /** The id of the job's folders. */
  job: string;
  /** The repository whose git objects the clone borrows. Nothing else of it is readable. */
  repository: string;
  /** False if there is no sandbox, or for a command that was approved to run outside it. */
  confined: boolean;
  /** The workspace cannot be written. */
  readOnly?: boolean | undefined;
  /** Approved, beyond the package hosts. */
  hosts?: string[] | undefined;
  anyHost?: boolean | undefined;
  /** The ports, folders and variables that the owner opened. */
  ports?: number[] | undefined;
  read?: string[] | undefined;
  env?: Record<string, string> | undefined;
}

export interface NetworkSpec {
  /** Each is `host` or `host:port`. */
  packageHosts: string[];
  approvedHosts: string[];
  anyHost: boolean;
  ports: number[];
  /** The owner's own proxy. An empty string stands for none. */
  upstream: { http: string; https: string; noProxy: string };
  logins: RegistryLogin[];
  certificateFiles: string[];
}

/** All that is needed to open one job's sandbox. It holds the owner's registry logins, so it is not for a log. */
export interface SandboxSpec extends FileSystem {
  folders: JobFolders;
  confined: boolean;
  /** Where the shell keeps its state, and the output of commands. */
  own: { state: string; output: string };
  neededFolders: string[];
  /** Absent if it is not confined, since the home folder is then the owner's. */
  home: PrivateHome | undefined;
  /** Where the bot looks for the programs that it starts. No member can write to any of it. */
  searchPath: string;
  env: Record<string, string>;
  network: NetworkSpec;
}

export function sandboxSpecOf(machine: Machine, request: SpecRequest): SandboxSpec {
  const { paths, env: source } = machine;
  const { confined } = request;
  const folders = paths.job(request.job);
  // Nothing that a confined command can write is used by one outside.
  const inside = shellFolders(join(folders.root, 'confined'));
  const outside = shellFolders(join(folders.root, 'unconfined'));
  const own = confined ? inside : outside;

  const toolchains = findToolchains(paths.home, source);
  const packages = readPackageSettings(paths.home, source);
  const logins = confined ? registryLogins(paths.home, source) : [];
  const mirrors = Object.entries(mirrorVariables(packages));
  const env = withoutUnset({
    ...toolchains.variables,
    // Outside, the tools read the owner's files themselves, logins included.
    ...Object.fromEntries(mirrors.filter(([name]) => confined || (source[name] ?? source[name.toUpperCase()]))),
    ...(confined
      ? confinedEnvironment(source, inside.home, 'PYENV_ROOT' in toolchains.variables)
      : unconfinedEnvironment(source, paths.home, outside.home)),
  });
  const filesNamedBy = (names: RegExp): string[] => Object.values(withoutUnset(pick(env, names))).filter(isAbsolute);
  const certificateFiles = filesNamedBy(NAMES_CERTIFICATES);
  const tools = [...toolchains.paths, ...certificateFiles, ...filesNamedBy(NAMES_OTHER_FILES)];
  const visible = visibleFileSystem(machine, request, tools);

  const readable = [folders.inbox, inside.output, outside.output];
  const writable = [folders.tmp, ...(confined ? Object.values(inside) : [])];
  const variable = (name: string): string | undefined => source[name] ?? source[name.toLowerCase()];
  return {
    ...visible,
    rules: [
      ...visible.rules,
      ...rulesFor('read', readable),
      ...rulesFor('write', writable),
      { path: folders.workspace, access: request.readOnly ? 'read' : 'write' },
    ],
    folders,
    confined,
    own: { state: own.state, output: own.output },
    neededFolders: [...new Set([folders.workspace, ...readable, ...writable, own.state])],
    home: confined
      ? privateHome(
          inside.home,
          { home: paths.home, env: source },
          { toolchains, opened: visible.opened, npmrc: npmrcWithoutLogins(paths.home, source) },
        )
      : undefined,
    searchPath: searchPath(source),
    env: { ...env, ...request.env },
    network: {
      packageHosts: [...new Set([...packageHosts(packages), ...logins.map(({ url }) => hostOf(new URL(url)))])],
      approvedHosts: request.hosts ?? [],
      anyHost: request.anyHost ?? false,
      ports: request.ports ?? [],
      upstream: {
        http: variable('HTTP_PROXY') ?? '',
        https: variable('HTTPS_PROXY') ?? variable('HTTP_PROXY') ?? '',
        noProxy: variable('NO_PROXY') ?? '',
      },
      logins,
      certificateFiles,
    },
  };
}

/**
 * For a path as a command sees it. `elsewhere` needs the user's consent, and `forbidden` is not to be had even with it.
 * This decides whether to ask; it is the sandbox that enforces.
 */
export function writeAccess(spec: SandboxSpec, path: string): 'inside' | 'elsewhere' | 'forbidden' {
  const { workspace, tmp } = spec.folders;
  const real = hostPathOf(spec, path);
  const folder = [workspace, tmp].find((own) => isWithin(own, real));
  if (folder === undefined) {
    return [...spec.forbidden, ...PROCESS_FOLDERS].some((closed) => isWithin(closed, real)) ? 'forbidden' : 'elsewhere';
  }
  const isWritable = spec.rules.some((rule) => rule.path === folder && rule.access === 'write');
  // Only git has business in a `.git`: a setting there would make a command that only reads run code.
  return isWritable && !real.slice(folder.length).toLowerCase().split(sep).includes('.git') ? 'inside' : 'forbidden';
}

/** On Linux a confined command's /tmp is the job's folder, but for what is mounted in it. */
function hostPathOf({ confined, folders, rules }: SandboxSpec, path: string): string {
  if (!confined || process.platform === 'darwin') return realPath(path, folders.workspace);
  const mounted = rules.filter(({ access }) => access !== 'hidden').map((rule) => rule.path.split(sep, 3).join(sep));
  const onHost = (seen: string): string =>
    isWithin('/tmp', seen) && !mounted.some((folder) => isWithin(folder, seen))
      ? folders.tmp + seen.slice('/tmp'.length)
      : seen;
  return onHost(realPath(path, folders.workspace, { onHost }));
}

function shellFolders(root: string): { home: string; state: string; output: string } {
  return { home: join(root, 'home'), state: join(root, 'state'), output: join(root, 'output') };
}

function withoutUnset(env: Environment): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined));
}
