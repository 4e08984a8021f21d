import type { Git } from '../git.ts';
import { type ChangedFile, readChanges, readTexts, type Version } from './changed-files.ts';
import { isProjectsOwn } from './file-kinds.ts';
import { pathsLike } from './patterns.ts';
import { entriesAt, parseJson, parseToml, valueAt } from './settings-files.ts';

/** The source is empty for the usual registry. */
type Dependency = [name: string, source: string];

interface Manifest {
  path: RegExp;
  dependencies(text: string): Dependency[];
  /** The package that it describes, which its siblings may use. */
  name?(text: string): unknown;
}

const NPM_SECTIONS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];
const CARGO_SECTIONS = ['dependencies', 'dev-dependencies', 'build-dependencies'];

const NPM_VERSION = /#.*|(?<=^npm:.+)@.*/;
const COMPILED_BY_PIP = /^#.*\b(?:pip-compile|uv pip compile|uv export)/m;
/** Group 1 is a list in `setup.py`, and group 2 is one in `setup.cfg`. */
const SETUPTOOLS_LIST = /\b(?:install_requires|tests_require) ?=(?: ?\[([^\]]{0,5000})\]|((?:\n[ \t]+.+)+))/g;
const PYTHON_STRING = /(?<=["'])\w[^"'\n]*(?=["'])/g;
const REQUIREMENT_NAME = /^[A-Za-z0-9][\w.-]*(?=$|[\s[<>=!~;@(])/;
const REQUIREMENT_ADDRESS = /^(?:[\w.[\],-]+ ?@ ?|--(?:extra-)?index-url[ =])?([a-z+]+:\/\/[^\s#]+)/;
const LOGIN_OR_REVISION = /(?<=\/\/)[^/]*@|@[^/]*$/g;
/** Group 2 is what replaces the module. */
const GO_MODULE = /^(?:require |replace |[ \t]+)([\w-]+\.\S+) (?:(?:v\S+ )?=> (\S+)|v\S)/;
const GEM = /^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([^"']+)["'](.*)/gm;
const GEM_SOURCE = /\b(?:git|github|path|source)(?::| =>) *["']([^"']+)/;
const MAVEN_ARTIFACT = /<(?:dependency|plugin)>\s*(?:<groupId>[^<]*<\/groupId>\s*)?<artifactId>([^<]+)/g;
const GRADLE_ARTIFACT = /["']([\w-]+\.[\w.-]+:[\w.-]+)[:"']/g;
const NUGET_PACKAGE = /<PackageReference Include="([^"]+)/g;
const SUBMODULE_NAME = /^[ \t]*url = (?:.*\/)?(\S+)/gm;

const MANIFESTS: Manifest[] = [
  { path: pathsLike('package.json'), dependencies: npm, name: (text) => valueAt(parseJson(text), 'name') },
  { path: pathsLike('pyproject.toml', 'Pipfile'), dependencies: python, name: nameInToml('project.name') },
  { path: pathsLike('{*requirements*,requirements/*}.{txt,in}'), dependencies: requirementsFile },
  { path: pathsLike('setup.{py,cfg}'), dependencies: setuptools },
  { path: pathsLike('Cargo.toml'), dependencies: cargo, name: nameInToml('package.name') },
  { path: pathsLike('go.mod'), dependencies: go, name: (text) => /^module (\S+)/m.exec(text)?.[1] },
  { path: pathsLike('Gemfile', 'gems.rb', '*.gemspec'), dependencies: ruby },
  { path: pathsLike('composer.json'), dependencies: composer },
  { path: pathsLike('pom.xml'), dependencies: matching(MAVEN_ARTIFACT) },
  { path: pathsLike('*.gradle{,.kts}', '*.versions.toml'), dependencies: matching(GRADLE_ARTIFACT) },
  { path: pathsLike('*.{csproj,fsproj}'), dependencies: matching(NUGET_PACKAGE) },
  { path: pathsLike('.gitmodules'), dependencies: matching(SUBMODULE_NAME) },
];

/** The packages that the project did not use before, or now takes from somewhere else than a registry. */
export async function findNewDependencies(git: Git, changed: ChangedFile[], base: Version[]): Promise<string[]> {
  const isManifest = ({ path }: { path: string }): boolean => manifestAt(path) !== undefined;
  const added = new Map<string, string>();
  const ownPackages = new Set<unknown>();
  for await (const [{ path }, before, after] of readChanges(git, changed.filter(isManifest))) {
    const known = dependenciesIn(path, before);
    for (const [key, name] of dependenciesIn(path, after)) if (!known.has(key)) added.set(key, name);
    if (!before) ownPackages.add(manifestAt(path)?.name?.(after));
  }
  if (added.size === 0) return [];

  for await (const [{ path }, text] of readTexts(git, base.filter(isManifest))) {
    for (const key of dependenciesIn(path, text).keys()) added.delete(key);
    ownPackages.add(manifestAt(path)?.name?.(text));
  }
  return [...added.values()].filter((name) => !ownPackages.has(name));
}

export function manifestAt(path: string): Manifest | undefined {
  return MANIFESTS.find((manifest) => manifest.path.test(path) && isProjectsOwn(path));
}

/** Names, under keys that differ by source. */
function dependenciesIn(path: string, text: string): Map<string, string> {
  const dependencies = manifestAt(path)?.dependencies(text) ?? [];
  return new Map(dependencies.map(([name, source]) => [`${name} ${source}`, name]));
}

function nameInToml(keys: string): Manifest['name'] {
  return (text) => valueAt(parseToml(text), keys);
}

function matching(pattern: RegExp): Manifest['dependencies'] {
  return (text) => [...text.matchAll(pattern)].map(([, name = '']) => [name, '']);
}

function npm(text: string): Dependency[] {
  const manifest = parseJson(text);
  const sourceOf = (range: unknown): string =>
    typeof range === 'string' && /[:/]/.test(range) && !/^(workspace|catalog):/.test(range)
      ? range.replace(NPM_VERSION, '')
      : '';
  const listed = (sections: string[]): Dependency[] =>
    sections.flatMap((section) => entriesAt(manifest, section)).map(([name, range]) => [name, sourceOf(range)]);
  const replaced = listed(['overrides', 'resolutions', 'pnpm.overrides']).filter(([, source]) => source);
  return [...listed(NPM_SECTIONS), ...replaced];
}

function composer(text: string): Dependency[] {
  const entries = ['require', 'require-dev'].flatMap((section) => entriesAt(parseJson(text), section));
  return entries.filter(([name]) => name.includes('/')).map(([name]) => [name, '']);
}

/** For an entry such as `name = { git = "…" }`. */
function fromTable([name, details]: [string, unknown]): Dependency {
  const source = ['git', 'path', 'url', 'registry'].map((key) => valueAt(details, key)).find(Boolean);
  return [String(valueAt(details, 'package') ?? name), String(source ?? '')];
}

function cargo(text: string): Dependency[] {
  const manifest = parseToml(text);
  const inside = (key: string): unknown[] => entriesAt(manifest, key).map(([, table]) => table);
  const tables = [manifest, valueAt(manifest, 'workspace'), ...inside('target')].flatMap((owner) =>
    CARGO_SECTIONS.map((section) => valueAt(owner, section)),
  );
  return [...tables, ...inside('patch')].flatMap((table) => entriesAt(table)).map(fromTable);
}

function python(text: string): Dependency[] {
  const manifest = parseToml(text);
  const inside = (key: string): unknown[] => entriesAt(manifest, key).map(([, value]) => value);
  const lists = [
    ...['project.dependencies', 'build-system.requires', 'tool.uv.dev-dependencies'].flatMap(inside),
    ...['project.optional-dependencies', 'dependency-groups', 'tool.pdm.dev-dependencies'].flatMap(inside).flat(),
  ];
  const tables = [
    ...[
      'tool.poetry.dependencies',
      'tool.poetry.dev-dependencies',
      'tool.uv.sources',
      'packages',
      'dev-packages',
    ].flatMap((key) => entriesAt(manifest, key)),
    ...inside('tool.poetry.group').flatMap((group) => entriesAt(group, 'dependencies')),
  ];
  return [
    ...lists.filter((line) => typeof line === 'string').flatMap(requirement),
    ...tables
      .map(fromTable)
      .flatMap(([name, source]): Dependency[] => (name === 'python' ? [] : [[pythonName(name), source]])),
  ];
}

/** A compiled file follows from another, and lists what its packages need too. */
function requirementsFile(text: string): Dependency[] {
  return COMPILED_BY_PIP.test(text) ? [] : text.split('\n').flatMap(requirement);
}

function setuptools(text: string): Dependency[] {
  return [...text.matchAll(SETUPTOOLS_LIST)]
    .flatMap(([, inPython, inConfig = '']) => inPython?.match(PYTHON_STRING) ?? inConfig.split('\n'))
    .flatMap(requirement);
}

function requirement(line: string): Dependency[] {
  const text = line.trim().replace(/^(-e|--editable) /, '');
  const source = REQUIREMENT_ADDRESS.exec(text)?.[1]?.replace(LOGIN_OR_REVISION, '') ?? '';
  const name = REQUIREMENT_NAME.exec(text)?.[0];
  return name || source ? [[name ? pythonName(name) : source, source]] : [];
}

function pythonName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

function go(text: string): Dependency[] {
  return text.split('\n').flatMap((line): Dependency[] => {
    const [, name, source = ''] = GO_MODULE.exec(line) ?? [];
    // A new major version has a path of its own.
    return name && !line.includes('// indirect') ? [[name.replace(/\/v\d+$/, ''), source]] : [];
  });
}

function ruby(text: string): Dependency[] {
  return [...text.matchAll(GEM)].map(([, name = '', options = '']) => [name, GEM_SOURCE.exec(options)?.[1] ?? '']);
}
