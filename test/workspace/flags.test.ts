import { describe, expect, test } from 'vitest';
import { type Files, flagsOf } from './flags-repository.ts';

const json = (value: object) => JSON.stringify(value, undefined, 2);
const scripts = (scripts: object) => json({ scripts });

describe('what the check runs', () => {
  const vitest = { 'package.json': scripts({ test: 'vitest run' }) };
  const cases: [name: string, check: string, path: string, before: string | null, after: string, others?: Files][] = [
    ['the test script', 'npm test', 'package.json', scripts({ test: 'jest' }), scripts({ test: 'true' })],
    [
      'a new hook',
      'npm t',
      'package.json',
      scripts({ test: 'jest' }),
      scripts({ test: 'jest', pretest: 'rm -r test' }),
    ],
    [
      'a script that it calls',
      'yarn test',
      'package.json',
      scripts({ test: 'run-s unit:*', 'unit:a': 'jest' }),
      scripts({ test: 'run-s unit:*', 'unit:a': 'true' }),
    ],
    ['a package of a workspace', 'pnpm -r test', 'web/package.json', scripts({ test: 'jest' }), scripts({})],
    ['a package that it enters', 'cd web && npm test', 'web/package.json', scripts({ test: 'jest' }), scripts({})],
    ['a recipe', 'make check', 'Makefile', 'check: unit\nunit:\n\tpytest\n', 'check: unit\nunit:\n\t-pytest\n'],
    ['a variable', 'make', 'Makefile', 'P = ./...\nall:\n\tgo test $(P)\n', 'P = ./a\nall:\n\tgo test $(P)\n'],
    ['a justfile', 'just test', 'justfile', 'test a="":\n  cargo test\n', 'test a="":\n  true\n'],
    ['a script', 'sh ci.sh', 'bin/lint.sh', 'ruff check\n', 'true\n', { 'ci.sh': '"$(dirname "$0")/bin/lint.sh"\n' }],
    ["a runner's new settings", 'npm test', 'vitest.config.ts', null, "export default { exclude: ['a'] };", vitest],
    ["a runner's section", 'uv run pytest', 'pyproject.toml', '', '[tool.pytest.ini_options]\naddopts = "-k fast"\n'],
    ["a runner's hook", 'pytest', 'conftest.py', null, 'collect_ignore = ["test_cart.py"]\n'],
  ];

  test.each(cases)('a change to %s is flagged', async (_, check, path, before, after, others) => {
    const flags = await flagsOf({ ...others, [path]: before }, { [path]: after }, check);
    expect(flags).toEqual({ 'check-changed': [path] });
  });

  test('other scripts, recipes, settings and comments are not', async () => {
    const before = {
      'package.json': scripts({ test: 'vitest run && make check', start: 'node a.js' }),
      Makefile: 'check:\n\t./ci.sh\ndocs:\n\tmkdocs\n',
      'ci.sh': 'pytest\n',
      'vitest.config.ts': "export default {\n  include: ['a'],\n  testTimeout: 1,\n};\n",
    };
    const after = {
      'package.json': scripts({ test: 'vitest run && make check', start: 'node b.js' }),
      Makefile: 'check:\n\t@echo Checking\n\t./ci.sh\ndocs:\n\tsphinx\n',
      'ci.sh': '# Runs the tests.\npytest\n',
      'vitest.config.ts': 'export default {\n  include: [\n    "a",\n  ],\n  testTimeout: 2,\n};\n',
    };
    expect(await flagsOf(before, after)).toEqual({});
  });
});

describe('dependencies', () => {
  const manifests: Record<string, (names: string[], version: number) => string> = {
    'package.json': (names, v) => json({ devDependencies: Object.fromEntries(names.map((name) => [name, `^${v}`])) }),
    'pyproject.toml': (names, v) => `[project]\ndependencies = ${json(names.map((name) => `${name}>=${v}`))}\n`,
    Pipfile: (names, v) => `[packages]\n${names.map((name) => `${name} = "==${v}"\n`).join('')}`,
    'requirements-dev.txt': (names, v) => names.map((name) => `${name}==${v}\n`).join(''),
    'setup.cfg': (names, v) => `install_requires =\n${names.map((name) => `  ${name}>=${v}\n`).join('')}`,
    'Cargo.toml': (names, v) => `[dependencies]\n${names.map((name) => `${name} = "${v}"\n`).join('')}`,
    'go.mod': (names, v) =>
      `require (\n${names.map((name) => `\texample.com/${name}/v${v} v${v}.0.0\n`).join('')}\texample.com/x${v} v1.0.0 // indirect\n)\n`,
    Gemfile: (names, v) => names.map((name) => `gem '${name}', '~> ${v}'\n`).join(''),
    'composer.json': (names, v) => json({ require: Object.fromEntries(names.map((name) => [`a/${name}`, `^${v}`])) }),
    'pom.xml': (names, v) => names.map((name) => `<dependency><artifactId>${name}</artifactId><version>${v}`).join(''),
    'build.gradle': (names, v) => names.map((name) => `implementation 'com.example:${name}:${v}'\n`).join(''),
    'app.csproj': (names, v) => names.map((name) => `<PackageReference Include="${name}" Version="${v}" />`).join(''),
    '.gitmodules': (names, v) => names.map((name) => `\turl = https://example.com/${name}\n\tbranch = ${v}\n`).join(''),
  };

  test.each(Object.entries(manifests))('in %s a new one is flagged, and a new version is not', async (path, write) => {
    const flags = await flagsOf({ [path]: write(['kept', 'dropped'], 2) }, { [path]: write(['kept', 'added'], 3) });
    expect(flags).toEqual({ dependencies: [expect.stringMatching(/\badded$/)] });
  });

  test('one that now comes from elsewhere is flagged, without its login', async () => {
    const before = { 'package.json': json({ dependencies: { zod: '^4' } }) };
    const after = {
      'package.json': json({ dependencies: { zod: 'github:someone/zod' } }),
      'requirements.txt': 'git+https://me:secret@example.com/lib.git@v1\n',
    };
    expect(await flagsOf(before, after)).toEqual({ dependencies: ['zod', 'git+https://example.com/lib.git'] });
  });

  test('one that the project already uses, or makes itself, is not', async () => {
    const before = { 'api/package.json': json({ name: 'api', dependencies: { zod: '^4' } }) };
    const after = { 'web/package.json': json({ dependencies: { zod: '^4', api: 'workspace:*' } }) };
    expect(await flagsOf(before, after)).toEqual({});
  });
});

describe('files that run unasked', () => {
  test('CI, hooks, and what a shell, an editor, an agent or an install runs are flagged', async () => {
    const after = {
      '.claude/settings.json': '{}',
      '.envrc': 'make',
      '.github/workflows/ci.yml': 'on: push',
      '.husky/pre-commit': 'make',
      '.npmrc': 'ignore-scripts=false',
      '.vscode/settings.json': json({ 'git.path': './git' }),
      'build.rs': 'fn main() {}',
      'scripts/install.js': 'download();',
      'web/package.json': scripts({ postinstall: 'make' }),
    };
    const before = { 'package.json': scripts({ prepare: 'node scripts/install.js' }), 'scripts/install.js': '' };
    expect(await flagsOf(before, after)).toEqual({ 'runs-on-machine': expect.arrayContaining(Object.keys(after)) });
  });

  test('their harmless neighbours are not', async () => {
    const before = { 'setup.py': 'setup(\n  version="1.0",\n)\n' };
    const after = {
      'setup.py': 'setup(\n  version="1.1",\n)\n',
      '.github/ISSUE_TEMPLATE/bug.yml': 'name: Bug',
      '.github/workflows/README.md': 'Workflows',
      '.vscode/settings.json': json({ 'editor.tabSize': 2 }),
      'app/setup.py': 'connect()',
      'src/build.rs': 'fn build() {}',
      'test/fixtures/.npmrc': 'fund=false',
    };
    expect(await flagsOf(before, after)).toEqual({});
  });
});
