// What `git log` shows once work has landed.
import { expect, test } from 'vitest';
import type { Predecessor, Task } from '../../src/core/tasks/record.ts';
import { reportAsMessage } from '../../src/workspace/history/messages.ts';
import { Workbench } from '../workspace/workbench.ts';

const PLAN = { outcome: undefined, into: 'team/web/plan-1' };
const after = (...commits: string[]): Predecessor[] => commits.map((commit) => ({ commit }) as Predecessor);

class Bench extends Workbench {
  /** The member reports, and its work is saved and checked. */
  report(number: number, summary: string, commitMessage?: string): Promise<string> {
    this.task(number).report = { summary, commitMessage, artifacts: [] };
    return this.done(number);
  }

  async work(number: number, files: Record<string, string>, summary: string, ...earlier: string[]): Promise<string> {
    (await this.prepare(number, { after: after(...earlier) })).write(files);
    return this.report(number, summary);
  }

  /** Oldest first. A merge commit would show in the graph. */
  log(): string[] {
    return this.project.sh('git log --graph --format=%s main').replaceAll('* ', '').split('\n').reverse().slice(1);
  }
}

test('saves and rounds of the check leave one commit, and a follow-up another', async () => {
  const bench = new Bench();
  (await bench.prepare(1)).write({ half: '' });
  await bench.release(1);
  await bench.work(1, { whole: '' }, 'Done. Limited logins to five a minute.\nI ran the tests.');
  await bench.work(1, { whole: 'mended' }, 'Fixed the lint error.');
  bench.task(1).shownCommit = bench.project.sh('git rev-parse team/web/1');
  (await bench.prepare(1)).write({ docs: '' });
  const commit = await bench.report(1, 'As you asked.', 'Document the limit\nUsers hit it.');
  await bench.merge(commit);
  expect(bench.project.sh('git rev-parse main')).toBe(commit);
  expect(bench.project.sh('git log -2 --format=%B')).toBe(
    'Document the limit\n\nUsers hit it.\n\nLimited logins to five a minute\n\nI ran the tests.',
  );
  expect(bench.log()).toHaveLength(2);
});

test("a member's commits are replayed on a base that moved, checked there, and known as merged", async () => {
  const bench = new Bench({ check: 'true' });
  (await bench.prepare(1)).write({ half: '' });
  await bench.release(1);
  const clone = await bench.prepare(1);
  clone.commit({ a: '' }, 'Add a');
  clone.commit({ b: '' }, 'Add b');
  const commit = await bench.report(1, 'Added both.');
  await bench.release(1, 'done');
  bench.project.commit({ other: '' });
  const { merge } = await bench.combine(commit);
  await bench.run('land', { merge });
  expect(bench.project.sh('git rev-parse main; git branch')).toBe(`${merge.candidate?.verdict?.commit}\n* main`);

  await bench.merge(commit);
  await bench.merge(await bench.work(1, { a: 'more' }, 'Extend a'));
  expect(bench.log()).toEqual(['By hand', 'Add a', 'Add b', 'Extend a']);
});

test('a resolved conflict leaves no markers and no merge, and the task after it still lands', async () => {
  const bench = new Bench();
  const first = await bench.work(1, { 'app.txt': 'left\n' }, 'Go left');
  const second = await bench.work(2, { next: '' }, 'Go on', first);
  bench.project.commit({ 'app.txt': 'right\n' });
  const clone = await bench.prepare(1, { pull: ['main'] });
  expect(await bench.check(1)).toMatchObject({ type: 'unfinished' });
  clone.commit({ 'app.txt': 'both\n' }, 'Resolve');
  await bench.merge(await bench.report(1, 'Resolved it.'));
  await bench.merge(second);
  expect(bench.log()).toEqual(['By hand', 'Go left', 'Go on']);
  expect(bench.project.sh('git log -p main')).not.toContain('<<<<<<<');
});

test.each([
  [0, 1],
  [1, 0],
])('a task and its predecessor land once each (%i, then %i)', async (...order) => {
  const bench = new Bench();
  const first = await bench.work(1, { a: '1\n' }, 'Add a');
  bench.project.commit({ early: '' }, 'Early');
  const commits = [first, await bench.work(2, { a: '2\n' }, 'Change a', first)];
  bench.project.commit({ late: '' }, 'Late');
  for (const index of order) expect(await bench.merge(commits[index] as string)).toMatchObject({ type: 'landed' });
  expect(bench.log()).toEqual(['Early', 'Late', 'Add a', 'Change a']);
  expect((await bench.result(2)).changes.files).toBe(0);
});

test("a conflict between predecessors is folded into the task's commit, under its own title", async () => {
  const bench = new Bench();
  const earlier = [await bench.work(1, { a: 'l\n' }, 'Left'), await bench.work(2, { a: 'r\n' }, 'Right')];
  await bench.merge(await bench.work(3, { a: 'both\n' }, 'Join them', ...earlier));
  await bench.merge(earlier[1] as string);
  expect(bench.log()).toEqual(['Left', 'Join them']);
  expect(bench.project.sh('git log -1 --format=%b; cat a')).toBe('Right\n\nboth');
});

test('a plan lands in a line, through a conflict and a base that moves under it', async () => {
  const bench = new Bench();
  const [left, right] = [await bench.work(1, { a: 'l\n' }, 'Left'), await bench.work(2, { a: 'r\n' }, 'Right')];
  await bench.merge(left, PLAN);
  expect(await bench.merge(right, PLAN)).toMatchObject({ type: 'merge-conflicted' });
  (await bench.prepare(2, { pull: [PLAN.into] })).write({ a: 'both\n' });
  await bench.merge(await bench.report(2, 'Resolved it.'), PLAN);
  bench.project.commit({ other: '' });
  await bench.merge(await bench.work(3, { c: '' }, 'Third'), PLAN);
  const whole = bench.project.sh(`git rev-parse ${PLAN.into}`);
  await bench.merge(whole);
  expect(bench.log()).toEqual(['By hand', 'Left', 'Right', 'Third']);
  expect(bench.project.sh('git rev-parse main; git branch')).toBe(`${whole}\n* main`);
});

test.each([
  ['pushed', 'git update-ref refs/remotes/origin/work team/web/1'],
  ['added to', 'git checkout -q team/web/1; touch mine; git add .; git commit -qm Mine; git checkout -q main'],
])('a branch that the user has %s is not rewritten', async (_, script) => {
  const bench = new Bench();
  await bench.work(1, { a: '' }, 'Add a');
  const theirs = bench.project.sh(`${script}; git rev-parse team/web/1`);
  const commit = await bench.work(1, { a: 'more' }, 'Extend a');
  bench.project.commit({ other: '' });
  await bench.merge(commit);
  expect(bench.project.sh('git rev-list main')).toContain(theirs);
  expect(bench.project.sh('git log -1 --format=%s')).toBe('Merge: Add a');
});

test.each([
  ['## Summary\n- **Fixed** v1.2 of app.js, e.g. its port. Tested.', 'Fixed v1.2 of app.js, e.g. its port\n\nTested.'],
  ['已完成。修复了登录。测试通过。', '修复了登录\n\n测试通过。'],
  [`Made the login wait for its token, ${'and so on '.repeat(9)}`, /^Made the login wait for its token\n\nMade .* on$/],
  ['Done.', 'Finish task 7'],
])('the report %j makes a message', (summary, expected) => {
  expect(reportAsMessage({ number: 7, report: { summary } } as Task)).toMatch(expected);
});
