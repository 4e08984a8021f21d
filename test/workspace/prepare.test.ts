import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { Plan } from '../../src/core/plans/record.ts';
import type { Predecessor } from '../../src/core/tasks/record.ts';
import { usualSetup } from '../../src/workspace/usual-setup.ts';
import { writeFiles } from '../rig/project.ts';
import { scratchPaths } from '../sandbox/scratch.ts';
import { Workbench } from './workbench.ts';

const after = (...commits: string[]): Predecessor[] =>
  commits.map((commit, index) => ({ commit, number: index + 1, title: 'Earlier' }) as Predecessor);

it("clones the base's tip, with none of the user's uncommitted files and no hard link", async () => {
  const bench = new Workbench();
  bench.project.write({ 'app.txt': 'draft\n' }).sh('git tag v1; git checkout -q --detach');
  const clone = await bench.prepare(1);
  expect(clone.read('app.txt')).toBe('one\n');
  expect(clone.sh('git status -sb; git describe --tags main; find . -type f -links +1')).toBe('## team/web/1\nv1');
});

it('picks a branch name that is free, also of another team with the same name', async () => {
  const bench = new Workbench();
  bench.project.sh('git branch team/web/1');
  expect((await bench.prepare(1)).branch).toBe('team/web/1-2');
  bench.team.id = 'T2';
  expect((await bench.prepare(1, { id: 'other', branch: undefined })).branch).toBe('team/web/1-3');
  bench.project.sh('git branch -D team/web/1; git branch team');
  expect((await bench.prepare(2)).branch).toBe('team-web-2');
});

it('keeps the work in a whole clone, and starts a half-made one again', async () => {
  const bench = new Workbench();
  (await bench.prepare(1)).write({ 'app.txt': 'two\n' });
  expect((await bench.prepare(1)).read('app.txt')).toBe('two\n');
  rmSync(join(bench.paths.job('task1').root, 'clone.json'));
  expect((await bench.prepare(1)).read('app.txt')).toBe('one\n');
});

it('survives the user rewriting the base and pruning', async () => {
  const bench = new Workbench();
  const clone = await bench.prepare(1);
  bench.project.write({ 'app.txt': 'new\n' });
  bench.project.sh('git commit -qa --amend -m New; git reflog expire --expire=now --all; git gc -q --prune=now');
  expect(clone.sh('git show HEAD:app.txt')).toBe('one');
});

it('names the fix when the base is gone', async () => {
  await expect(new Workbench({ base: 'gone' }).prepare(1)).rejects.toThrow('/team settings base');
});

it('commits under its own name where the user has none', async () => {
  const bench = new Workbench();
  rmSync(join(bench.paths.home, '.gitconfig'));
  const clone = await bench.prepare(1);
  clone.commit({ 'new.txt': '' });
  expect(clone.sh('git log -1 --format=%an')).toBe('teamlead');
});

it("starts on its predecessors' work, with their conflicts marked", async () => {
  const bench = new Workbench();
  const commits = [
    await bench.finish(1, { 'app.txt': 'left\n' }),
    await bench.finish(2, { 'app.txt': 'right\n' }),
    await bench.finish(3, { 'third.txt': '3' }),
  ];
  const clone = await bench.prepare(4, { after: after(...commits) });
  expect(clone.conflicts).toEqual(['app.txt']);
  expect(clone.read('third.txt')).toBe('3');
  expect(await bench.check(4)).toMatchObject({ type: 'unfinished', files: ['app.txt'] });

  clone.write({ 'app.txt': 'both\n' });
  expect((await bench.prepare(4)).conflicts).toEqual([]);
  expect(await bench.check(4)).toMatchObject({ result: { changes: { files: 2 } } });
});

it("starts on a predecessor's newest work, until a member has run", async () => {
  const bench = new Workbench({ setup: 'grep good app.txt' });
  bench.project.commit({ 'app.txt': 'good\n' });
  const failed = await bench.prepare(2, { after: after(await bench.finish(1, { 'app.txt': 'bad\n' })) });
  expect(failed.setupFailure).toBeDefined();
  const clone = await bench.prepare(2, { after: after(await bench.finish(1, { 'app.txt': 'good again\n' })) });
  expect([clone.read('app.txt'), clone.conflicts]).toEqual(['good again\n', []]);
});

describe('setup', () => {
  it.each([
    [['package.json', 'package-lock.json'], 'npm ci'],
    [['package.json', 'pnpm-lock.yaml'], 'pnpm install --frozen-lockfile'],
    [['yarn.lock'], 'yarn install --frozen-lockfile'],
    [['yarn.lock', '.yarnrc.yml'], 'yarn install --immutable'],
    [['bun.lock'], 'bun install --frozen-lockfile'],
    [['uv.lock', 'requirements.txt'], 'uv sync --frozen'],
    [['poetry.lock'], expect.stringContaining('poetry install')],
    [
      ['requirements.txt', 'requirements-dev.txt'],
      expect.stringMatching(/install -r requirements.txt -r requirements-dev.txt$/),
    ],
    [['Gemfile', 'Gemfile.lock'], expect.stringContaining('bundle install')],
    [['Cargo.toml', 'Cargo.lock', 'go.sum'], 'cargo fetch --locked && go mod download'],
    [['go.sum', 'web/package-lock.json', 'docs/package.json'], 'go mod download && (cd web && npm ci)'],
    [['pnpm-lock.yaml', 'web/package.json'], 'pnpm install --frozen-lockfile'],
    [['Makefile'], undefined],
  ])('is worked out from %j', (names, expected) => {
    const { home } = scratchPaths();
    writeFiles(home, Object.fromEntries(names.map((name) => [name, ''])));
    expect(usualSetup(home, 'cd web && make test')).toEqual(expected);
  });

  it('leaves nothing that counts as work, even if the member commits it, until the member edits it', async () => {
    const setup = 'echo installed >> lock.txt; touch stamp; rm gone.txt';
    const bench = new Workbench({ setup }, { 'lock.txt': '', 'gone.txt': '' });
    const clone = await bench.prepare(1);
    clone.commit({ 'new.txt': '' });
    expect(await bench.result(1)).toMatchObject({ changes: { files: 1 }, leftovers: [] });
    clone.sh('echo added >> lock.txt');
    expect(await bench.result(1)).toMatchObject({ changes: { files: 2 }, leftovers: [] });
    expect((await bench.release(1, 'done')).kept).toBeUndefined();
  });

  it('runs once, and not at all where it is forbidden', async () => {
    const bench = new Workbench({ setup: 'echo ran >> log' });
    bench.confinement = 'forbidden';
    expect(existsSync(join((await bench.prepare(1)).path, 'log'))).toBe(false);
    bench.confinement = 'unsandboxed';
    await bench.prepare(1);
    expect((await bench.prepare(1)).read('log')).toBe('ran\n');
  });

  it('fails with its output', async () => {
    const bench = new Workbench({ setup: 'echo no compiler; exit 3' });
    expect((await bench.prepare(1)).setupFailure?.output).toBe('no compiler\nExit code 3.');
  });
});

describe('copy', () => {
  const files = { '.gitignore': '.env\n', 'packages/api/index.js': '' };

  it('brings files along, masks their values and never commits them', async () => {
    const bench = new Workbench({ copy: ['./packages/api/.env'] }, files);
    bench.project.write({ 'packages/api/.env': 'MODE=development\nDB_PASSWORD="swordfish"\n' });
    const clone = await bench.prepare(1);
    expect(bench.context.secrets.mask(clone.read('packages/api/.env'))).toBe(
      'MODE=development\nDB_PASSWORD="[masked]"\n',
    );

    const secret = clone.sh('git hash-object packages/api/.env');
    clone
      .write({ 'new.txt': '' })
      .sh('git add -f .; git commit -qm All; git rm -q --cached */*/.env; git commit -qm Undo');
    clone.sh('git add -f .');
    expect(bench.project.filesAt(await bench.done(1))).toEqual(['.gitignore', 'new.txt', 'packages/api/index.js']);
    expect(() => bench.project.sh(`git cat-file -e ${secret}`)).toThrow();
  });

  it('does not write through a symlink', async () => {
    const bench = new Workbench({}, files);
    const outside = bench.folder(join(bench.paths.home, 'outside'));
    (await bench.prepare(1)).sh(`rm -r packages/api; ln -s '${outside.path}' packages/api`);
    bench.project.write({ 'packages/api/.env': '' });
    bench.team.copy = ['packages/api/.env'];
    await expect(bench.prepare(1)).rejects.toThrow('symlink');
    expect(readdirSync(outside.path)).toEqual([]);
  });
});

it('clones the base for a plan', async () => {
  const bench = new Workbench();
  expect(await bench.run('clone-for-plan', { plan: { id: 'p', attempt: 2 } as Plan })).toEqual({
    type: 'plan-cloned',
    branch: 'team/web/plan-p',
    plan: 'p',
    attempt: 2,
  });
  expect(bench.folder(bench.paths.job('p').workspace).read('app.txt')).toBe('one\n');
});
