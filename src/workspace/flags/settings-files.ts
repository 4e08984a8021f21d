import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { attempt } from '../../system/errors.ts';
import { anyOf, pathsLike } from './patterns.ts';

/** Each program that runs tests or finds faults, with the names of the files that are its own settings. */
const OWN_FILES: Record<string, RegExp> = {
  vitest: pathsLike('{vite,vitest}.{config,workspace}.*'),
  jest: pathsLike('jest.config.*'),
  mocha: pathsLike('.mocharc*', 'mocha.opts'),
  ava: pathsLike('ava.config.*'),
  playwright: pathsLike('playwright.config.*'),
  c8: pathsLike('.c8rc*', '.nycrc*'),
  nyc: pathsLike('.nycrc*'),
  eslint: pathsLike('eslint.config.*', '.eslintrc*', '.eslintignore'),
  xo: pathsLike('xo.config.*'),
  biome: pathsLike('biome.{json,jsonc}'),
  oxlint: pathsLike('.oxlintrc.*'),
  prettier: pathsLike('.prettierignore'),
  tsc: pathsLike('tsconfig*.json'),
  bun: pathsLike('bunfig.toml'),
  pytest: pathsLike('{,.}pytest.{ini,toml}', 'conftest.py'),
  tox: pathsLike('tox.{ini,toml}'),
  ruff: pathsLike('{,.}ruff.toml'),
  mypy: pathsLike('{,.}mypy.ini'),
  pyright: pathsLike('pyrightconfig.json'),
  flake8: pathsLike('.flake8'),
  cargo: pathsLike('{Cargo,nextest}.toml'),
  'golangci-lint': pathsLike('.golangci.*'),
  rspec: pathsLike('.rspec', 'spec_helper.rb'),
  rake: pathsLike('Rakefile'),
  rubocop: pathsLike('.rubocop{,_todo}.yml'),
  mvn: pathsLike('pom.xml'),
  gradle: pathsLike('build.gradle{,.kts}'),
};

/** These have a section for each program. */
const SHARED_INI_FILES = pathsLike('setup.cfg', 'tox.ini');
const SHARED_FILES = anyOf(SHARED_INI_FILES, pathsLike('package.json', 'pyproject.toml'));

/** Programs that start others, or go by another name. */
const OTHER_NAMES: Record<string, string[]> = {
  tox: ['tox', 'pytest'],
  nox: ['pytest'],
  rake: ['rake', 'rspec'],
  mvnw: ['mvn'],
  gradlew: ['gradle'],
};

/** Files in which every line chooses what runs. */
const WHOLLY_SELECTING = pathsLike('*ignore', '.rspec', 'mocha.opts');

/** These hold much else, for which `exclude` and the like mean something different. */
const SELECTING_IN: Record<string, RegExp> = {
  'Cargo.toml': /^(?:(?:doc)?test|autotests|harness) = false|^default-(?:members|filter)\b/,
  'conftest.py':
    /^collect_ignore|^def pytest_(?:ignore_collect|collection_modifyitems|runtest_makereport|sessionfinish)/,
  'spec_helper.rb': /\.(?:filter_run|(?:exclude_)?pattern\b)/,
  'pom.xml': /<(?:skip(?:Tests|ITs)?|maven\.test\.\w+|testFailureIgnore|excludes|includes|excludedGroups)>/,
  'build.gradle':
    /\b(?:(?:ex|in)clude(?:Tags|TestsMatching)|ignoreFailures|onlyIf|enabled ?= ?false)|\bexclude[ (]["']\*/,
  Rakefile: /\.(?:pattern|test_files|exclude_pattern|rspec_opts)\b|^task\W+(?:default|test)\b/,
};

const SELECTING_KEY = anyOf(
  /(?:extend[-_]|per-file-)?(?:[iI]nclude|[eE]xclude|ignore|select|skip|disable)(?:s|Patterns|-dirs|-files|_errors)?/,
  /test(?:Match|Regex|Dir|Ignore|NamePattern|PathIgnorePatterns|paths)|roots?|projects|spec|files|f?grep(?:Invert)?/,
  /passWithNoTests|dangerouslyIgnoreUnhandledErrors|noCheck|strict|thresholds|coverageThreshold|check-coverage/,
  /addopts|norecursedirs|python_(?:files|classes|functions)|commands/,
);
/** Such a key being given a value, in JSON, YAML, TOML, INI or JavaScript. */
const SELECTING = anyOf(new RegExp(`(?:^|[{,] ?)["']?(?:${SELECTING_KEY.source})["']? ?[:=]`), /\bglobalIgnores\(/);

const BLANK_OR_COMMENT = /^\s*(?:#(?!!)|\/\/|$)/;
const TRAILING_COMMENT = /\s(?:#|\/\/) .*/;
const LAYOUT = /[\s,;"'[\]{}]/g;

export function linesOfCode(text: string): string[] {
  return text.split('\n').flatMap((line) => (BLANK_OR_COMMENT.test(line) ? [] : [line.trim()]));
}

export function parseToml(text: string): unknown {
  return attempt(() => parse(text));
}

export function parseJson(text: string): unknown {
  return attempt(() => JSON.parse(text));
}

/** Follows keys joined by dots through data of any shape. */
export function valueAt(data: unknown, keys: string): unknown {
  return keys.split('.').reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], data);
}

export function entriesAt(data: unknown, keys?: string): [string, unknown][] {
  const value = keys ? valueAt(data, keys) : data;
  return typeof value === 'object' && value ? Object.entries(value) : [];
}

/** The runners and linters that a word of a command starts. */
export function toolsStartedBy(word: string): string[] {
  const name = posix.basename(word);
  if (Object.hasOwn(OTHER_NAMES, name)) return OTHER_NAMES[name] as string[];
  return Object.hasOwn(OWN_FILES, name) ? [name] : [];
}

export function holdsSettingsOf(tool: string, path: string): boolean {
  return SHARED_FILES.test(path) || Boolean(OWN_FILES[tool]?.test(path));
}

/** The part of a settings file that chooses what a tool runs, apart from how it is laid out. */
export function selectionIn(tool: string, path: string, text: string): string {
  const name = posix.basename(path).replace(/\.kts$/, '');
  const lines = sectionOf(tool, name, text)
    .split('\n')
    .filter((line) => !BLANK_OR_COMMENT.test(line));
  const selecting = SELECTING_IN[name] ?? SELECTING;
  // A chosen line takes with it the lines of its value: those indented more, or the items of a YAML list.
  let depth: number | undefined;
  const chosen = lines.filter((line) => {
    const indent = line.search(/\S/);
    if (depth !== undefined && (indent > depth || (indent === depth && line[indent] === '-'))) return true;
    depth = WHOLLY_SELECTING.test(name) || selecting.test(line.trim()) ? indent : undefined;
    return depth !== undefined;
  });
  return chosen.map((line) => line.replace(TRAILING_COMMENT, '').replace(LAYOUT, '')).join('');
}

function sectionOf(tool: string, name: string, text: string): string {
  const laidOut = (data: unknown): string => JSON.stringify(data, undefined, 1) ?? '';
  if (name === 'package.json') return laidOut(valueAt(parseJson(text), tool === 'eslint' ? 'eslintConfig' : tool));
  if (name === 'pyproject.toml') return laidOut(valueAt(parseToml(text), `tool.${tool}`));
  if (!SHARED_INI_FILES.test(name)) return name.endsWith('.json') ? laidOut(parseJson(text)) || text : text;
  const heading = new RegExp(`^\\[(tool:)?${tool === 'tox' ? 'testenv\\]' : tool}`);
  return text
    .split(/^(?=\[)/m)
    .filter((section) => heading.test(section))
    .join('');
}
