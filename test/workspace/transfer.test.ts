import { expect, it } from 'vitest';
import { RemoteBench } from './remote-bench.ts';

it('runs a task on a worker as the owner, and sends the project only once', async () => {
  const bench = new RemoteBench({ check: 'git describe --tags && test -f new.txt' });
  bench.project.write({ 'draft.txt': '', '.git/info/exclude': '*.mine\n' }).sh('git tag -am One v1');
  const clone = await bench.prepare(1);
  expect(clone).toMatchObject({ branch: 'team/web/1', leftOut: 1 });
  expect(clone.write({ 'new.txt': 'new', 'notes.mine': '' }).sh('git status -s')).toBe('?? new.txt');

  const commit = await bench.done(1);
  expect(bench.project.sh('git log -1 --format="%H %an %cn" team/web/1')).toBe(`${commit} Ada Ada`);
  expect(await bench.release(1, 'done')).toMatchObject({ saved: true });
  expect(await bench.merge(commit)).toMatchObject({ type: 'landed' });

  bench.requests.length = 0;
  expect((await bench.prepare(2)).read('new.txt')).toBe('new');
  expect(bench.requests).toEqual([{ type: 'describe', bytes: 0 }]);
});
