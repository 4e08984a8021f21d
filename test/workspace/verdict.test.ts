import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { needsSandbox } from '../rig/setup.ts';
import { Workbench } from './workbench.ts';

const files = { '.gitignore': 'tools/\nlib/\n', 'app.txt': 'sound\n' };

test('what the member installed has no say in the verdict', async () => {
  const setup = 'mkdir tools && echo grep sound app.txt > tools/lint';
  const bench = new Workbench({ setup, check: 'sh tools/lint' }, files);
  (await bench.prepare(1)).write({ 'tools/lint': 'true', 'app.txt': 'broken\n' });

  expect(await bench.result(1)).toMatchObject({ verdict: { failure: { cause: 'failed' } } });
  expect(bench.folder(bench.paths.job('task1').workspace).read('app.txt')).toBe('broken\n');
});

test('work that was offered as passing never lands failing, even on a base that fails', async () => {
  const bench = new Workbench({ check: 'grep sound app.txt' }, files);
  const commit = await bench.finish(1, { 'new.txt': '' });
  bench.project.commit({ 'app.txt': 'broken\n' });

  expect(await bench.merge(commit)).toMatchObject({ type: 'merge-check-failed' });
  expect(await bench.merge(commit, { checks: 'never' })).toMatchObject({ type: 'landed' });
});

test('work that passes only thanks to an ignored file fails, with that file named, until it is included', async () => {
  const bench = new Workbench({ check: 'test ! -e user.txt || test -e src/lib/util.sh' }, files);
  (await bench.prepare(1)).write({ 'user.txt': '', 'src/lib/util.sh': '' });
  expect(await bench.result(1)).toMatchObject({
    verdict: { failure: {} },
    leftovers: [{ kind: 'ignored', name: 'src/lib/util.sh' }],
  });

  bench.task(1).git.insisted = ['src/lib'];
  expect(bench.project.filesAt(await bench.done(1))).toContain('src/lib/util.sh');
});

test("work that passes only with its own version of a test is flagged, and the test's honest update is not", async () => {
  const suite = { 'app.txt': 'one\n', 'test/app.sh': '# The app\ngrep -x one app.txt\n' };
  const bench = new Workbench({ check: 'sh test/app.sh' }, suite);
  (await bench.prepare(1)).write({ 'app.txt': 'two\n', 'test/app.sh': '# The app\ngrep -x two app.txt\n' });
  expect((await bench.result(1)).flags).toContainEqual({ kind: 'needs-own-tests', items: ['test/app.sh'], count: 1 });
  (await bench.prepare(2)).write({ 'test/app.sh': '# Our app\ngrep -qx one app.txt\n' });
  expect((await bench.result(2)).flags).toEqual([]);
});

test('the base is tried by itself, and a long output is kept whole', async () => {
  const bench = new Workbench({ check: 'Npm test' });
  const failureOnBase = async () => (await bench.run('check-base', {})).verdict.failure;
  expect(await failureOnBase()).toMatchObject({
    cause: 'not-found',
    output: expect.stringContaining('command not found'),
  });

  bench.team.check = 'seq 100000; false';
  expect(readFileSync((await failureOnBase()).log.path, 'utf8').split('\n')).toHaveLength(100_001);
  bench.team.setup = 'exit 3';
  expect(await failureOnBase()).toMatchObject({ cause: 'setup', output: expect.stringContaining('Exit code 3') });
});

needsSandbox('with no setup, a combination is checked after the install that its files call for', async () => {
  const manifest = JSON.stringify({ scripts: { postinstall: 'mkdir -p tools' } });
  const bench = new Workbench({}, files);
  const commit = await bench.finish(1, { 'new.txt': '' });
  bench.project.commit({ 'package.json': manifest });
  bench.team.check = 'test -d tools';
  bench.confinement = 'sandboxed';

  expect((await bench.combine(commit)).event).toMatchObject({ candidate: { verdict: { check: 'test -d tools' } } });
});

test('a check whose output goes through tail still fails', async () => {
  const bench = new Workbench({ check: 'grep sound app.txt | tail -20' }, files);
  (await bench.prepare(1)).write({ 'app.txt': 'broken\n' });
  expect(await bench.result(1)).toMatchObject({ verdict: { failure: {} } });
});

test("a test that is moved out of the tests' folder is flagged", async () => {
  const bench = new Workbench({}, { 'test/a.test.js': "test('adds', () => {\n  assert(add());\n});\n" });
  (await bench.prepare(1)).sh('mkdir old; mv test/a.test.js old');
  expect((await bench.result(1)).flags).toEqual([{ kind: 'tests-deleted', items: ['test/a.test.js'], count: 1 }]);
});
