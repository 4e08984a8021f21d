import { expect, test } from 'vitest';
import { needsSandbox } from '../rig/setup.ts';
import { Workbench } from './workbench.ts';

const files = { '.gitignore': 'tools/\nlib/\n', 'app.txt': 'sound\n' };

test('a sound base does not excuse broken work', async () => {
  const setup = 'mkdir tools && echo grep sound app.txt > tools/lint';
  const bench = new Workbench({ setup, check: 'sh tools/lint' }, files);
  (await bench.prepare(1)).write({ 'tools/lint': 'true', 'app.txt': 'broken\n' });

  expect(await bench.check(1)).toMatchObject({ type: 'check-failed' });
  expect(bench.folder(bench.paths.job('task1').workspace).read('app.txt')).toBe('broken\n');
});

test('work that was offered as passing never lands failing, even on a base that fails', async () => {
  const bench = new Workbench({ check: 'grep sound app.txt' }, files);
  const commit = await bench.finish(1, { 'new.txt': '' });
  bench.project.commit({ 'app.txt': 'broken\n' });

  expect(await bench.merge(commit)).toMatchObject({ type: 'merge-check-failed' });
  expect(await bench.merge(commit, { verdict: 'base-fails' })).toMatchObject({ type: 'landed' });
});

test('the check finds work that passes only thanks to an ignored file', async () => {
  const bench = new Workbench({ check: 'test ! -e user.txt || test -e lib/used.txt' }, files);
  (await bench.prepare(1)).write({ 'user.txt': '', 'lib/used.txt': '' });

  expect(await bench.check(1)).toMatchObject({ type: 'check-failed' });
});

needsSandbox('with no setup, a combination is checked after the install that its files call for', async () => {
  const manifest = JSON.stringify({ scripts: { postinstall: 'mkdir -p tools' } });
  const bench = new Workbench({}, { ...files, 'package.json': manifest });
  const commit = await bench.finish(1, { 'new.txt': '' });
  bench.project.commit({ 'other.txt': '' });
  bench.team.check = 'test -d tools';
  bench.confinement = 'sandboxed';

  expect((await bench.combine(commit)).event).toMatchObject({ type: 'combined', verdict: 'passed' });
});
