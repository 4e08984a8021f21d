import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseIni } from 'ini';
import { parse as parseToml } from 'smol-toml';
import { type Environment, pick } from '../system/environment.ts';
import { attempt } from '../system/errors.ts';

/** What one package manager is set to use. The values may still hold credentials. */
export interface PackageSettings {
  /** Addresses, under the variables that would set them. */
  mirrors: Environment;
  /** Addresses that reach a command in a settings file. */
  otherMirrors?: (string | undefined)[];
  /** Paths of CA files, under the variables that would set them. */
  certificates?: Environment;
  /** The hosts that it uses unless a mirror replaces them. */
  publicHosts: string[];
  replaced: boolean;
}

interface Sources {
  env: Environment;
  /** The files' text, joined. A relative path starts at the home folder. */
  read(...paths: (string | undefined)[]): string;
}

export function readPackageSettings(home: string, env: Environment): PackageSettings[] {
  return [npm, python, cargo, go, gem, maven, conda].map((manager) => manager(sourcesOf(home, env)));
}

/** The addresses of the owner's Python indexes, with any logins that are in them. */
export function readPythonIndexes(home: string, env: Environment): string {
  return Object.values(python(sourcesOf(home, env)).mirrors).join(' ');
}

function sourcesOf(home: string, env: Environment): Sources {
  const readOne = (path: string): string =>
    attempt(() => readFileSync(path.startsWith('/') ? path : join(home, path), 'utf8')) ?? '';
  const read: Sources['read'] = (...paths) => paths.map((path) => (path ? readOne(path) : '')).join('\n');
  return { env, read };
}

/** The owner's npm settings, with `${NAME}` filled in and the variables applied. */
export function readNpmSettings(home: string, env: Environment): Record<string, string> {
  return npmSettings(sourcesOf(home, env));
}

function npmSettings({ env, read }: Sources): Record<string, string> {
  const variables = Object.fromEntries(
    Object.entries(pick(env, /^npm_config_(registry|cafile|(user|global)config|_auth|@.+|\/\/.+)$/i)).map(
      ([name, value = '']) => {
        const key = name.slice('npm_config_'.length);
        return [key.startsWith('//') ? key : key.toLowerCase(), value];
      },
    ),
  );
  const globalFile = variables.globalconfig ?? join(process.execPath, '../../etc/npmrc');
  const files = [globalFile, '.config/pnpm/rc', variables.userconfig ?? '.npmrc'];
  const fill = (text: string): string => text.replace(/\$\{(\w+)\??\}/g, (_, name: string) => env[name] ?? '');
  const entries = Object.entries(flatten(parseIni(read(...files)))).map((entry) => entry.map(fill));
  return { ...Object.fromEntries(entries), ...variables };
}

function npm({ env, read }: Sources): PackageSettings {
  const file = npmSettings({ env, read });
  const { registry } = file;
  const yarnFile = /^(?:registry|npmRegistryServer:) +["']?([^\s"']+)/m.exec(read('.yarnrc.yml', '.yarnrc'))?.[1];
  const yarn = env.YARN_NPM_REGISTRY_SERVER ?? env.YARN_REGISTRY ?? yarnFile ?? registry;
  const scopes = Object.entries(file).filter(([key]) => /^@[\w.-]+:registry$/.test(key));
  return {
    mirrors: {
      // As a variable, a setting from the owner's file would override the project's own.
      npm_config_registry: env.npm_config_registry ?? env.NPM_CONFIG_REGISTRY,
      YARN_REGISTRY: yarn,
      YARN_NPM_REGISTRY_SERVER: yarn,
      COREPACK_NPM_REGISTRY: env.COREPACK_NPM_REGISTRY,
      BUN_CONFIG_REGISTRY: env.BUN_CONFIG_REGISTRY,
    },
    otherMirrors: [registry, ...scopes.map(([, url]) => url)],
    certificates: { npm_config_cafile: file.cafile },
    publicHosts: ['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com'],
    replaced: registry !== undefined,
  };
}

function python({ env, read }: Sources): PackageSettings {
  const pipFiles = [
    '/etc/pip.conf',
    '.pip/pip.conf',
    'Library/Application Support/pip/pip.conf',
    join(env.XDG_CONFIG_HOME ?? '.config', 'pip/pip.conf'),
  ];
  const pipFile = flatten(parseIni(joinContinuedLines(read(...pipFiles, env.PIP_CONFIG_FILE))));
  const pip = (key: string): string | undefined => pipFile[`install.${key}`] ?? pipFile[`global.${key}`];
  const index = env.PIP_INDEX_URL ?? pip('index-url');
  const uv = toml(read(env.UV_CONFIG_FILE ?? '.config/uv/uv.toml'));
  const uvIndexes = (isDefault: boolean): string[] =>
    Object.entries(uv)
      .filter(([key]) => /^index\.\d+\.url$/.test(key))
      .filter(([key]) => (uv[key.replace(/url$/, 'default')] === 'true') === isDefault)
      .map(([, url]) => url);
  return {
    mirrors: {
      PIP_INDEX_URL: index,
      PIP_EXTRA_INDEX_URL: env.PIP_EXTRA_INDEX_URL ?? pip('extra-index-url'),
      UV_DEFAULT_INDEX: env.UV_DEFAULT_INDEX ?? env.UV_INDEX_URL ?? uvIndexes(true)[0] ?? uv['index-url'] ?? index,
      UV_INDEX: env.UV_INDEX ?? env.UV_EXTRA_INDEX_URL ?? uvIndexes(false).join(' '),
    },
    certificates: {
      PIP_CERT: env.PIP_CERT ?? pip('cert'),
      PIP_TRUSTED_HOST: env.PIP_TRUSTED_HOST ?? pip('trusted-host'),
    },
    publicHosts: ['pypi.org', 'files.pythonhosted.org'],
    replaced: index !== undefined,
  };
}

/** A file that holds a token is kept from commands, so the public hosts have to stay. */
function cargo({ env, read }: Sources): PackageSettings {
  const file = toml(read(join(env.CARGO_HOME ?? '.cargo', 'config.toml')));
  return {
    mirrors: pick(env, /^(CARGO_REGISTRIES_\w+_INDEX|RUSTUP_DIST_SERVER)$/),
    otherMirrors: Object.values(pick(file, /^(source\..+\.registry|registries\..+\.index)$/)),
    certificates: { CARGO_HTTP_CAINFO: env.CARGO_HTTP_CAINFO ?? file['http.cainfo'] },
    publicHosts: ['index.crates.io', 'static.crates.io'],
    replaced: false,
  };
}

function go({ env, read }: Sources): PackageSettings {
  const file = flatten(parseIni(read(env.GOENV, '.config/go/env', 'Library/Application Support/go/env')));
  const proxy = env.GOPROXY ?? file.GOPROXY;
  return {
    mirrors: { GOPROXY: proxy, GOSUMDB: env.GOSUMDB ?? file.GOSUMDB },
    publicHosts: ['proxy.golang.org', 'sum.golang.org'],
    replaced: proxy !== undefined,
  };
}

function gem({ env, read }: Sources): PackageSettings {
  const inFile = read('.bundle/config').matchAll(/^(BUNDLE_MIRROR__\S+): +["']?([^\s"']+)/gm);
  const mirrors = { ...Object.fromEntries([...inFile].map((line) => line.slice(1))), ...pick(env, /^BUNDLE_MIRROR__/) };
  return {
    mirrors,
    otherMirrors: [read('.gemrc')],
    publicHosts: ['rubygems.org', 'index.rubygems.org'],
    replaced: Object.keys(mirrors).length > 0,
  };
}

/** No variable names a mirror, and `settings.xml` may be hidden for its passwords: the public hosts have to stay. */
function maven({ env, read }: Sources): PackageSettings {
  return {
    mirrors: { MVNW_REPOURL: env.MVNW_REPOURL },
    otherMirrors: [...read('.m2/settings.xml').matchAll(/<url>([^<]+)<\/url>/g)].map((match) => match[1]),
    publicHosts: ['repo.maven.apache.org', 'repo1.maven.org', 'plugins.gradle.org', 'services.gradle.org'],
    replaced: false,
  };
}

function conda({ env, read }: Sources): PackageSettings {
  const file = read('.condarc', '.mambarc', env.CONDARC).replace(/#.*/g, '');
  return {
    mirrors: pick(env, /^(CONDA|MAMBA)_(CHANNEL_ALIAS|CHANNELS)$/),
    otherMirrors: file.match(/^\s*(?:-|channel_alias:|conda-forge:)[^\n]+/gm) ?? [],
    certificates: pick(env, /^(CONDA|MAMBA)_SSL_VERIFY$/),
    publicHosts: ['conda.anaconda.org', 'repo.anaconda.com'],
    replaced: env.CONDA_CHANNEL_ALIAS !== undefined || /^channel_alias:/m.test(file),
  };
}

/** In pip's files, a list goes on over indented lines. */
function joinContinuedLines(text: string): string {
  return text.replace(/\r?\n[ \t]+(?![\w-]+[ \t]*=)(?=[^\s#;[])/g, ' ');
}

/** A broken file is its own tool's to complain about. */
function toml(text: string): Record<string, string> {
  return flatten(attempt(() => parseToml(text)) ?? {});
}

/** `{ a: { b: 1 } }` becomes `{ 'a.b': '1' }`. */
function flatten(table: object, prefix = ''): Record<string, string> {
  return Object.fromEntries(
    Object.entries(table).flatMap(([key, value]) =>
      typeof value === 'object' && value !== null
        ? Object.entries(flatten(value, `${prefix}${key}.`))
        : [[prefix + key, String(value)]],
    ),
  );
}

const ADDRESS = /https?:\/\/[^\s,|"'<>]+/g;

const LOOPBACK_HOST = /^(?:localhost|127(?:\.\d+){3}|\[::1\])(?::(\d+))?$/;

/** The hosts that this machine's package managers are set to use, each as `host` or `host:port`. */
export function packageHosts(settings: PackageSettings[]): string[] {
  const hosts = settings.flatMap(({ mirrors, otherMirrors = [], publicHosts, replaced }) => {
    const named = [...Object.values(mirrors), ...otherMirrors].flatMap((value) => addressesIn(value ?? '').map(hostOf));
    // Naming the public registry is no reason to lose the host that it serves its files from.
    const usesPublic = !replaced || named.some((host) => publicHosts.includes(host));
    return usesPublic ? [...named, ...publicHosts] : named;
  });
  return [...new Set(hosts)];
}

/** Variables that point a command at the same mirrors and CA files, whose own settings files may be hidden from it. */
export function mirrorVariables(settings: PackageSettings[]): Record<string, string> {
  return Object.fromEntries(
    settings
      .flatMap(({ mirrors, certificates }) => Object.entries({ ...mirrors, ...certificates }))
      .flatMap(([name, value]) => (value ? [[name, withoutCredentials(value)]] : [])),
  );
}

export function addressesIn(text: string): URL[] {
  return (text.match(ADDRESS) ?? []).flatMap((address) => URL.parse(address) ?? []);
}

/** For a `host:port` that is on this machine's loopback. */
export function loopbackPortOf(host: string): number | undefined {
  return Number(LOOPBACK_HOST.exec(host)?.[1]) || undefined;
}

/** Without a port, every service on this machine would count as the mirror. */
export function hostOf({ host, port, protocol }: URL): string {
  return LOOPBACK_HOST.test(host) && port === '' ? `${host}:${protocol === 'https:' ? 443 : 80}` : host;
}

export function withoutCredentials(text: string): string {
  return text.replace(ADDRESS, (address) => address.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, ''));
}
