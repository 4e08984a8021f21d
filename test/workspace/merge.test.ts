import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Workbench } from './workbench.ts';

it("fast-forwards once, and leaves the user's other edits alone", async () => {
  const bench = new Workbench({}, { 'app.txt': 'one\n', 'notes.txt': '' });
  const commit = await bench.finish(1, { 'app.txt': 'two\n' });
  bench.project.write({ 'notes.txt': 'mine' });
  const { merge } = await bench.combine(commit);
  expect([await bench.run('land', { merge }), await bench.run('land', { merge })]).toMatchObject([
    { type: 'landed' },
    { type: 'landed' },
  ]);
  expect(bench.project.sh('git rev-parse main; cat app.txt notes.txt')).toBe(`${commit}\ntwo\nmine`);
});

it('refuses to touch edited, untracked or ignored files', async () => {
  const bench = new Workbench();
  const commit = await bench.finish(1, { 'app.txt': 'two\n', 'new 文件': 'theirs', local: 'theirs' });
  bench.project.write({ 'app.txt': 'a', 'new 文件': 'b', local: 'c', '.gitignore': 'local' });
  expect(await bench.merge(commit)).toMatchObject({
    obstacle: { kind: 'uncommitted', files: ['app.txt', 'local', 'new 文件'] },
  });
  expect(bench.project.sh('cat app.txt new* local')).toBe('abc');
});

it('finishes a landing that was cut off between the files and the branch', async () => {
  const bench = new Workbench();
  const commit = await bench.finish(1, { 'app.txt': 'two\n', 'new.txt': '' });
  bench.project.sh(`git read-tree -um HEAD ${commit}`);
  expect(await bench.merge(commit)).toMatchObject({ type: 'landed' });
});

describe('when the base has moved', () => {
  it('checks the combination', async () => {
    const bench = new Workbench({ check: '! test -f left -a -f right' });
    const commit = await bench.finish(1, { left: '' });
    bench.project.commit({ right: '' });
    expect(await bench.merge(commit)).toMatchObject({ type: 'merge-check-failed' });
    bench.confinement = 'forbidden';
    expect(await bench.merge(commit)).toMatchObject({ type: 'merge-needs-consent' });
    bench.team.check = undefined;
    expect(await bench.merge(commit)).toMatchObject({ type: 'landed' });
    expect(bench.project.filesAt('main')).toEqual(['app.txt', 'left', 'right']);
  });

  it('sends a conflict back to the member, whose resolution then lands', async () => {
    const bench = new Workbench();
    const commit = await bench.finish(1, { 'app.txt': 'left\n' });
    await bench.release(1);
    const tip = bench.project.commit({ 'app.txt': 'right\n' });
    expect(await bench.merge(commit)).toMatchObject({ type: 'merge-conflicted', files: ['app.txt'] });

    const clone = await bench.prepare(1, { pull: ['main'] });
    expect(clone.conflicts).toEqual(['app.txt']);
    clone.write({ 'app.txt': 'both\n' });
    expect(await bench.merge(await bench.done(1))).toMatchObject({ type: 'landed' });
    expect(bench.project.sh('git rev-list --first-parent main')).toContain(tip);
  });

  it.each([
    ['on', 'git commit -q --allow-empty -m More'],
    ['back', 'git reset -q --hard HEAD~'],
  ])('does not land a candidate from before it moved %s', async (_, script) => {
    const bench = new Workbench();
    bench.project.commit({ second: '' });
    const { merge } = await bench.combine(await bench.finish(1, { 'new.txt': '' }));
    bench.project.sh(script);
    expect(await bench.run('land', { merge })).toMatchObject({ type: 'tip-moved' });
  });

  it.each([false, true])('does not bring back a commit that the user dropped (sent back: %s)', async (sentBack) => {
    const bench = new Workbench();
    const dropped = bench.project.commit({ 'password.txt': '' });
    let commit = await bench.finish(1, { 'new.txt': '' });
    bench.project.sh('git reset -q --hard HEAD~');
    if (sentBack) commit = await bench.prepare(1, { pull: ['main'] }).then(() => bench.done(1));
    expect(await bench.merge(commit)).toMatchObject({ type: 'landed' });
    expect(bench.project.filesAt('main')).toEqual(['app.txt', 'new.txt']);
    expect(bench.project.sh('git rev-list main')).not.toContain(dropped);
  });
});

it('lands in whichever worktree has the base, or in none', async () => {
  const bench = new Workbench();
  bench.project.sh('git checkout -q --detach');
  await bench.merge(await bench.finish(1, { first: '1' }));
  bench.project.sh('git worktree add -q ../../other main');
  await bench.merge(await bench.finish(2, { second: '2' }));
  expect(bench.folder(join(bench.paths.home, 'other')).sh('cat first second; git status -s')).toBe('12');
  expect(bench.project.sh('ls')).toBe('app.txt');
});

it('waits for a rebase of the base', async () => {
  const bench = new Workbench();
  bench.project.commit({ second: '' });
  const commit = await bench.finish(1, { 'new.txt': '' });
  bench.project.sh('git rebase -x false HEAD~ || true');
  expect(await bench.merge(commit)).toMatchObject({ obstacle: { kind: 'busy', operation: 'rebase' } });
});

it("gathers a plan's tasks on a branch of their own", async () => {
  const bench = new Workbench();
  const gather = { outcome: undefined, into: 'team/web/plan-1' };
  await bench.merge(await bench.finish(1, { first: '' }), gather);
  const { event, merge } = await bench.combine(await bench.finish(2, { second: '' }), gather);
  await bench.run('land', { merge });
  expect(event).toMatchObject({ candidate: { changes: { files: 2 } } });
  expect(bench.project.filesAt('main')).toEqual(['app.txt']);
  expect(await bench.run('close', {})).toMatchObject({ branches: ['team/web/1', 'team/web/2', 'team/web/plan-1'] });
});

it('accumulates the work of a team with no project, starting from nothing', async () => {
  const bench = new Workbench({ project: undefined, check: 'test -f report.md' });
  const [clone] = await Promise.all([bench.prepare(1), bench.prepare(2)]);
  expect(await bench.result(1)).toMatchObject({ verdict: { failure: {} } });
  clone.write({ 'report.md': 'Found' });
  await bench.merge(await bench.done(1), { outcome: undefined });
  const repository = bench.paths.ownRepository('T1');
  expect(await bench.run('close', {})).toMatchObject({ branches: [], repository });
  expect(bench.folder(repository).read('report.md')).toBe('Found');
});

it("removes the team's merged branches, but not one that the user is on or has added to", async () => {
  const bench = new Workbench();
  const commits = [
    await bench.finish(1, { a: '' }),
    await bench.finish(2, { b: '' }),
    await bench.finish(3, { c: '' }),
  ];
  bench.project.sh('git branch team/mine; git worktree add -q ../../other team/web/2');
  bench.project.sh('git update-ref refs/heads/team/web/3 $(git commit-tree -p team/web/3 -m Mine team/web/3^{tree})');
  for (const commit of commits) await bench.merge(commit);
  expect(bench.project.sh("git branch --format='%(refname:short)'")).toBe('main\nteam/mine\nteam/web/2\nteam/web/3');
});
