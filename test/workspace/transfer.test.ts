import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { Event, EventOf } from '../../src/core/events.ts';
import type { JobOf } from '../../src/core/ports.ts';
import type { Job } from '../../src/core/subjects.ts';
import type { StoredFile } from '../../src/core/values.ts';
import type { WorkspaceContext } from '../../src/workspace/repository.ts';
import { attachmentsOf } from '../../src/workspace/transfer/protocol.ts';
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

it('carries copied files, attachments and artifacts', async () => {
  const bench = new RemoteBench({ copy: ['.env'] }, { '.gitignore': '.env\n' });
  const worker = bench.worker as WorkspaceContext;
  bench.project.write({ '.env': 'API_KEY=Kq81mz0aLp93xx\n' });
  expect((await bench.prepare(1)).read('.env')).toContain('Kq81mz0aLp93xx');
  expect(worker.secrets.mask('Kq81mz0aLp93xx')).toBe('[masked]');

  const upload = (name: string): StoredFile => {
    bench.folder(bench.paths.uploads).write({ [`${name}/a.txt`]: name });
    return { name: 'a.txt', path: join(bench.paths.uploads, name, 'a.txt'), bytes: 1 };
  };
  const job = bench.runJob(1, { files: [upload('first')] });
  const read: string[] = [];
  const run = bench.start(job, {
    async run({ task }, { onChange, submit }) {
      const changed = new Promise<JobOf<'run'>>(onChange);
      const body = { kind: 'user' as const, text: '', files: [upload('later')] };
      run.change({ ...job, task: { ...job.task, conversation: { history: [], inbox: [{ id: 'm', body }] } } });
      for (const { path } of attachmentsOf(await changed)) {
        expect(path).toContain(worker.paths.data);
        read.push(readFileSync(path, 'utf8'));
      }
      const path = join(bench.folder(worker.paths.artifacts(task.id)).write({ 'shot.png': 'pixels' }).path, 'shot.png');
      const artifacts = [{ name: 'shot.png', path, bytes: 6 }];
      await submit({ type: 'reported', task: task.id, attempt: 1, status: 'done', summary: '', artifacts });
    },
  });
  await run.ended;
  expect(read).toEqual(['first', 'later']);
  const [{ path }] = (run.events[0] as EventOf<'reported'>).artifacts as [StoredFile];
  expect([path.startsWith(bench.paths.artifacts('task1')), readFileSync(path, 'utf8')]).toEqual([true, 'pixels']);
});

it('refuses what a worker may not send', async () => {
  const bench = new RemoteBench();
  const others = await bench.finish(2, { 'other.txt': '' });
  const clone = await bench.prepare(1);
  const task = bench.task(1);
  const job = bench.job('check', { task });
  const commit = clone.commit({ 'new.txt': '' });
  const refs = bench.project.sh('git for-each-ref');
  const save = (branch: string, tip: string, objects: string, copies: unknown[] = []): Promise<unknown> => {
    clone.sh(`${objects} | git pack-objects -q --stdout > .git/sent`);
    return bench.ask(job, { data: { type: 'save', branch, commit: tip, copies }, file: join(clone.path, '.git/sent') });
  };

  const whole = 'git rev-list --objects HEAD';
  await expect(save('team/web/1', commit, `echo ${commit}`)).rejects.toThrow('git');
  for (const branch of ['main', 'team/web/2', `team/web/1-kept-/../2-${commit.slice(0, 7)}`])
    await expect(save(branch, commit, whole)).rejects.toThrow('not a branch of this task');
  const tree = clone.sh(`printf '040000 tree %s\\t.git\\n' $(git rev-parse HEAD^{tree}) | git mktree`);
  const bad = clone.sh(`git commit-tree -p HEAD -m Bad ${tree}`);
  await expect(save('team/web/1', bad, `git rev-list --objects ${bad}`)).rejects.toThrow('hasDotgit');
  expect(bench.project.sh('git for-each-ref')).toBe(refs);

  await save('team/web/1', commit, whole, [{ copy: commit, original: others }]);
  expect(bench.project.sh(`git for-each-ref refs/teamlead/T1/copies/${commit}`)).toBe('');

  const file = { name: 'id', path: join(bench.paths.home, '.gitconfig'), bytes: 1 };
  for (const data of [
    { type: 'get-attachment', path: file.path },
    { type: 'put-artifact', name: '../a' },
    { type: 'put-kept', path: '../a' },
    { type: 'get-objects', want: ['--all'], have: [] },
  ])
    await expect(bench.ask(job, { data, file: file.path })).rejects.toThrow();
  expect(await bench.ask(job, { data: { type: 'get-copy', path: 'app.txt' } })).toMatchObject({ file: undefined });

  const admit = (kind: Job['kind'], event: object): Promise<unknown> =>
    bench.server.admit({ ...job, kind } as Job, { task: task.id, attempt: 1, ...event } as Event);
  const checked = (result: object): Promise<unknown> =>
    admit('check', { type: 'checked', result: { changes: { commit }, ...result } });
  const kept = { branches: [], names: [], count: 0, files: [] };
  const climbing = { ...file, path: `${bench.paths.kept(task.id)}/../../../.gitconfig` };
  await expect(checked({ changes: { commit: others } })).rejects.toThrow('has not saved');
  await expect(checked({ verdict: { commit: others } })).rejects.toThrow('another commit');
  await expect(checked({ verdict: { commit, failure: { log: file } } })).rejects.toThrow('not sent');
  expect(await checked({ isAccepted: true })).not.toHaveProperty('result.isAccepted');
  await expect(admit('run', { type: 'reported', artifacts: [file] })).rejects.toThrow('not sent');
  await expect(admit('run', { type: 'stepped', task: 'task2' })).rejects.toThrow('another task');
  await expect(admit('prepare', { type: 'prepared', branch: 'main' })).rejects.toThrow('a branch');
  await expect(admit('release', { type: 'released', kept: { ...kept, branches: ['main'] } })).rejects.toThrow(
    'a branch',
  );
  await expect(admit('release', { type: 'released', kept: { ...kept, files: [climbing] } })).rejects.toThrow(
    'not sent',
  );
});
