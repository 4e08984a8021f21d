import { existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkStatusOf } from '../../src/core/checks/record.ts';
import { needsSandbox } from '../rig/setup.ts';
import { Workbench } from './workbench.ts';

describe('check', () => {
  it("saves the member's commits and what it left, and measures them", async () => {
    const bench = new Workbench({ check: 'touch leftover; echo >> app.txt' }, { 'app.txt': 'one\n', was: 'file\n' });
    const clone = await bench.prepare(1);
    clone.commit({ 'app.txt': 'two\n' }, 'Mine');
    clone.sh('git checkout -qb side; rm was');
    clone.write({ 'was/文 件.txt': 'a\nb\n', '.mcp.json': '{}\n', 'node_modules/x': '' });
    bench.task(1).report = { summary: 'Done.', artifacts: [], commitMessage: '--amend' };

    const checked = await bench.result(1);
    expect(checked.changes).toMatchObject({ files: 4, added: 4, removed: 2, hasRemote: false });
    expect(checked.verdict).toEqual({ commit: checked.changes.commit, check: bench.team.check });
    expect(checked.leftovers).toEqual([]);
    expect(bench.project.sh("git log --format='%an %s' main..team/web/1")).toBe('Ada --amend\nAda Mine');
    expect(bench.project.filesAt('team/web/1')).toEqual(['.mcp.json', 'app.txt', 'was/文 件.txt']);
    expect(await bench.result(1)).toEqual(checked);
  });

  it("gives a failure's output, and what the check says of the base", async () => {
    const bench = new Workbench({ check: 'cat app.txt; grep -q one app.txt' });
    (await bench.prepare(1)).write({ 'app.txt': 'two\n' });
    const { verdict, baseVerdict } = await bench.result(1);
    expect([verdict?.failure?.output, checkStatusOf(baseVerdict)]).toEqual(['two\nExit code 1.', 'passed']);
    bench.team.check = 'false';
    expect(await bench.result(1)).toMatchObject({ verdict: { failure: {} }, baseVerdict: { failure: {} } });
    bench.confinement = 'forbidden';
    expect((await bench.result(1)).verdict).toBeUndefined();
    expect(readdirSync(bench.paths.work)).toEqual(['task1']);
  });

  it('commits the files that it checks, whatever the index is told to overlook', async () => {
    const bench = new Workbench();
    (await bench.prepare(1)).sh('git update-index --skip-worktree app.txt; echo two > app.txt');
    expect(bench.project.sh(`git show ${await bench.done(1)}:app.txt`)).toBe('two');
  });

  it('stops when it is no longer wanted', async () => {
    const bench = new Workbench({ check: 'touch started; sleep 60' });
    await bench.prepare(1);
    const started = join(bench.paths.job('task1-check').workspace, 'started');
    const cancel = new AbortController();
    const checking = bench.run('check', { task: bench.task(1) }, cancel.signal);
    await expect.poll(() => existsSync(started), { timeout: 10_000 }).toBe(true);
    cancel.abort();
    await expect(checking).rejects.toThrow('aborted');
    expect(existsSync(started)).toBe(false);
  });

  it('sends back a rebase that was left half done', async () => {
    const bench = new Workbench();
    const clone = await bench.prepare(1);
    clone.commit({ 'new.txt': '' });
    clone.sh('git rebase -x false main || true');
    expect(await bench.check(1)).toMatchObject({ type: 'unfinished', files: [] });
  });

  needsSandbox('runs confined, where git works and the project cannot be touched', async () => {
    const bench = new Workbench({}, { 'app.txt': '', '.vscode/settings.json': '{}' });
    const { path } = bench.project;
    bench.team.check = `set -e; git log -1; git add -A; git diff --cached --exit-code
      if cat '${path}/app.txt' || touch '${path}/.git/objects/x'; then exit 1; fi`;
    bench.confinement = 'sandboxed';
    (await bench.prepare(1)).write({ '.vscode/launch.json': '{}' });
    const { verdict, changes } = await bench.result(1);
    expect([checkStatusOf(verdict), changes.files]).toEqual(['passed', 1]);
  });
});

describe('the branch', () => {
  it.each([
    ['has it checked out', 'git checkout -q team/web/1'],
    ['has committed to it', 'git checkout -q team/web/1; git commit -q --allow-empty -m Mine; git checkout -q main'],
  ])('stays put when the user %s', async (_, script) => {
    const bench = new Workbench();
    await bench.finish(1, { 'app.txt': 'two\n' });
    const theirs = bench.project.sh(`${script}; git rev-parse team/web/1`);
    bench.folder(bench.paths.job('task1').workspace).write({ 'app.txt': 'three\n' });
    const commit = await bench.done(1);
    await bench.release(1);
    expect(bench.project.sh('git rev-parse team/web/1 team/web/1-latest')).toBe(`${theirs}\n${commit}`);
    expect(await bench.run('close', {})).toMatchObject({ branches: ['team/web/1', 'team/web/1-latest'] });
  });

  it("is where a reopened task starts, with the user's commits", async () => {
    const bench = new Workbench();
    await bench.finish(1, { 'app.txt': 'two\n' });
    await bench.release(1);
    bench.project.sh('git checkout -q team/web/1; touch mine; git add .; git commit -qm Mine; git checkout -q main');
    expect((await bench.prepare(1)).sh('cat app.txt mine')).toBe('two');
  });
});

describe('release and close', () => {
  it('leave uncommitted work on a named branch, and nothing else behind', async () => {
    const bench = new Workbench();
    (await bench.prepare(1)).write({ 'half.txt': '' });
    await bench.prepare(2);
    await bench.merge(await bench.finish(3, { 'merged.txt': '' }));
    const released = [await bench.release(1), await bench.release(1), await bench.release(2), await bench.release(3)];
    expect(released).toMatchObject([{ saved: true }, { saved: true }, { saved: false }, { saved: false }]);
    expect(await bench.run('close', {})).toMatchObject({ type: 'team-closed', branches: ['team/web/1'] });
    expect(bench.project.filesAt('team/web/1')).toContain('half.txt');
    expect(bench.project.sh('git for-each-ref refs/teamlead')).toBe('');
    expect(readdirSync(bench.paths.work)).toEqual([]);
  });

  it('keep a clone that holds the only copy', async () => {
    const bench = new Workbench();
    const clone = (await bench.prepare(1)).write({ 'half.txt': 'work' });
    renameSync(bench.project.path, `${bench.project.path} moved`);
    expect(await bench.release(1)).toMatchObject({ saved: false, failure: expect.stringContaining(clone.path) });
    expect(await bench.run('close', {})).toMatchObject({ branches: [] });
    expect(clone.read('half.txt')).toBe('work');
  });
});
