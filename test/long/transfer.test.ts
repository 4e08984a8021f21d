import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { Event, EventOf } from '../../src/core/events.ts';
import { DAY, MINUTE } from '../../src/core/limits.ts';
import type { JobOf } from '../../src/core/ports.ts';
import type { Task } from '../../src/core/tasks/record.ts';
import { createClones } from '../../src/workspace/clones.ts';
import type { WorkspaceContext } from '../../src/workspace/repository.ts';
import { sweep } from '../../src/workspace/transfer/worker/sweep.ts';
import { confinedTest } from '../sandbox/open.ts';
import { FakeClock } from '../simulation/fake-clock.ts';
import { newWorker, RemoteBench } from '../workspace/remote-bench.ts';

const lacks = (program: string): boolean => spawnSync(program, ['version']).status !== 0 && !process.env.CI;
const everyObject = 'git cat-file --batch-all-objects --batch';

confinedTest('saves a vetted checkpoint within a minute, and leaves the member undisturbed', async () => {
  const bench = new RemoteBench({ setup: 'echo made > generated.txt' }, { 'app.txt': 'one\n', 'old/gone.txt': '' });
  const clock = new FakeClock();
  bench.clock = clock;
  const clone = await bench.prepare(1);
  clone.commit({ 'committed.txt': '' });
  clone.write({ 'app.txt': 'two\n', '.env': 'DB_PASSWORD=Zq8hunter2Lmx91' });
  clone.sh('rm -r old; ln -s /etc old; head -c 21000000 /dev/zero > huge; git init -q nested; mkfifo pipe');
  clone.sh(`git config core.fsmonitor 'touch ${bench.paths.home}/ran'`);
  const before = clone.sh('cksum .git/index; cat .git/HEAD .git/logs/HEAD; ls -A . nested');

  const [started, saved, finish] = [1, 2, 3].map(() => Promise.withResolvers<void>());
  bench.onAnswer = (type) => type === 'save' && saved?.resolve();
  const run = bench.start(bench.runJob(1), {
    run: () => Promise.resolve(started?.resolve()).then(() => finish?.promise),
  });
  await started?.promise;
  clock.advance(MINUTE);
  await saved?.promise;
  finish?.resolve();
  await run.ended;

  expect(bench.project.filesAt('team/web/1')).toEqual(['app.txt', 'committed.txt', 'old']);
  expect(bench.project.sh(everyObject)).not.toContain('hunter2');
  expect(clone.sh('cksum .git/index; cat .git/HEAD .git/logs/HEAD; ls -A . nested')).toBe(before);
  expect(existsSync(join(bench.paths.home, 'ran'))).toBe(false);
});

confinedTest('saves no checkpoint of unchanged files, and leaves no branch if the work comes to nothing', async () => {
  const bench = new RemoteBench();
  const clone = await bench.prepare(1);
  bench.requests.length = 0;
  await bench.checkpoint(1);
  expect(bench.requests).toEqual([]);
  clone.write({ 'scratch.txt': '' });
  await bench.checkpoint(1);
  expect(bench.project.filesAt('team/web/1')).toContain('scratch.txt');
  clone.sh('rm scratch.txt');
  expect(await bench.result(1)).toMatchObject({ changes: { files: 0 } });
  expect(bench.project.sh('git branch --list "team/*"')).toBe('');
});

confinedTest('moves with its checkpoint, and on its return keeps what only the stale clone holds', async () => {
  const bench = new RemoteBench();
  const first = bench.worker;
  (await bench.prepare(1)).write({ 'saved.txt': '' });
  await bench.checkpoint(1);
  (await bench.prepare(1)).write({ 'unsaved.txt': '' });
  expect((await bench.prepare(1)).sh('git status -s')).toBe('?? saved.txt\n?? unsaved.txt');

  bench.worker = newWorker();
  expect((await bench.prepare(1)).write({ 'second.txt': '' }).sh('ls')).toBe('app.txt\nsaved.txt\nsecond.txt');
  await bench.checkpoint(1);
  bench.worker = first;
  expect((await bench.prepare(1)).sh('ls')).toBe('app.txt\nsaved.txt\nsecond.txt');
  const commit = await bench.done(1);
  expect(bench.project.sh(`git log --format=%s main..${commit}`)).toBe('Finish task 1');
  const [kept = ''] = (await bench.release(1, 'done')).kept?.branches ?? [];
  expect(bench.project.filesAt(kept)).toEqual(['app.txt', 'saved.txt', 'unsaved.txt']);
});

it("does not save a stale clone on the bot over a worker's newer work", async () => {
  const bench = new RemoteBench();
  bench.worker = undefined;
  (await bench.prepare(1)).write({ 'stale.txt': '' });
  bench.worker = newWorker();
  const commit = await bench.finish(1, { 'newer.txt': '' });
  bench.worker = undefined;
  const [kept = ''] = (await bench.release(1)).kept?.branches ?? [];
  expect(bench.project.sh('git rev-parse team/web/1')).toBe(commit);
  expect(bench.project.filesAt(kept)).toContain('stale.txt');
});

it("builds on another machine's work, takes a returned merge, and lands each commit once", async () => {
  const bench = new RemoteBench();
  const first = await bench.finish(1, { 'first.txt': '' });
  bench.project.commit({ 'moved.txt': '' });
  bench.worker = newWorker();
  (await bench.prepare(2, { after: [{ commit: first }] as Task['after'] })).write({ 'app.txt': 'mine\n' });
  await bench.done(2);
  bench.project.commit({ 'app.txt': 'theirs\n' });
  const returned = await bench.prepare(2, { pull: ['main'] });
  expect(returned.conflicts).toEqual(['app.txt']);
  returned.write({ 'app.txt': 'both\n' });
  expect(await bench.merge(await bench.done(2))).toMatchObject({ type: 'landed' });
  await bench.merge(first);
  expect(bench.project.sh('git log --format=%s')).toBe('Finish task 2\nFinish task 1\nBy hand\nBy hand\nStart');
});

it('leaves a branch alone that the user has added to, and takes their commit in', async () => {
  const bench = new RemoteBench();
  await bench.finish(1, { 'app.txt': 'two\n' });
  const theirs = bench.project.sh(
    'git checkout -q team/web/1; touch mine; git add .; git commit -qm Mine; git rev-parse HEAD',
  );
  (await bench.prepare(1)).write({ 'app.txt': 'three\n' });
  const commit = await bench.done(1);
  expect(bench.project.sh('git rev-parse team/web/1 team/web/1-latest team/web/1-latest^')).toBe(
    `${theirs}\n${commit}\n${theirs}`,
  );
});

it('does not keep a file that was sent as an artifact', async () => {
  const bench = new RemoteBench();
  const { paths } = bench.worker as WorkspaceContext;
  (await bench.prepare(1, { artifacts: ['shot.png'] })).write({ 'shot.png': 'pixels' });
  const path = join(bench.folder(paths.artifacts('task1')).write({ 'shot.png': 'pixels' }).path, 'shot.png');
  const report = { type: 'reported', task: 'task1', artifacts: [{ name: 'shot.png', path }] } as Event;
  const run = bench.start(bench.runJob(1), { run: async (_, { submit }) => void (await submit(report)) });
  await run.ended;
  bench.task(1).report = run.events[0] as EventOf<'reported'>;
  await bench.done(1);
  expect((await bench.release(1, 'done')).kept).toBeUndefined();
});

it('keeps its clone while the bot cannot be reached, then sends what was left in it', async () => {
  const bench = new RemoteBench({}, { '.gitignore': '*.csv\n' });
  const { paths } = bench.worker as WorkspaceContext;
  const clone = await bench.prepare(1);
  clone
    .write({ 'stashed.txt': 'stashed' })
    .sh('git stash -qu; echo rows > data.csv; ln -s /etc/hosts link.csv; touch new.txt');
  bench.onRequest = (type) => {
    if (type === 'save') throw new Error('No route');
  };
  expect(await bench.release(1)).toMatchObject({ saved: false, failure: expect.stringMatching(/^gpu:.*No route/) });
  bench.onRequest = () => {};
  const { saved, kept } = await bench.release(1);
  const folder = bench.paths.kept('task1');
  expect([saved, kept]).toMatchObject([true, { folder, files: [{ path: join(folder, 'data.csv') }] }]);
  expect(bench.folder(folder).sh('cat data.csv link.csv')).toBe('rows\n/etc/hosts');
  expect(bench.project.sh(`git show ${kept?.branches[0]}^3:stashed.txt`)).toBe('stashed');
  expect(
    [paths.work, join(paths.data, 'kept'), join(paths.data, 'mirrors/tasks')].flatMap((path) => readdirSync(path)),
  ).toEqual([]);
});

it('fetches a copied file only when it has changed, and says so when it or the project is gone', async () => {
  const bench = new RemoteBench({ copy: ['certs'] }, { '.gitignore': 'certs\n' });
  bench.project.write({ 'certs/a.pem': 'one' });
  await bench.prepare(1);
  await bench.prepare(2);
  expect(bench.requests.filter(({ type }) => type === 'get-copy')).toHaveLength(1);
  bench.project.write({ 'certs/a.pem': 'two' });
  expect((await bench.prepare(3)).read('certs/a.pem')).toBe('two');
  bench.project.sh('rm -r certs');
  await expect(bench.prepare(1)).rejects.toThrow('certs');
  bench.project.sh('mv "$PWD" ../elsewhere');
  expect((await bench.release(1)).failure).toContain(bench.project.path);
});

it("sends a failed check's whole log, and gives a reviewer its clone", async () => {
  const bench = new RemoteBench({ check: 'test ! -f new.txt || { seq 100000; false; }' });
  (await bench.prepare(1)).write({ 'new.txt': 'new\n' });
  const { verdict, changes } = await bench.result(1);
  const log = verdict?.failure?.log?.path ?? '';
  expect([log.startsWith(bench.paths.data), readFileSync(log, 'utf8').split('\n').length]).toEqual([true, 100_001]);

  bench.worker = newWorker();
  const clones = createClones(bench.worker);
  const request = { id: 'task1-review', changes, files: [], builtOn: [] } as unknown as JobOf<'review'>['request'];
  await bench.start(bench.job('review', { request, of: { task: 'task1', attempt: 1 } }), {
    review: async (job, { signal }) => expect((await clones.forReview(job, signal)).patch).toContain('+new'),
  }).ended;
});

it("starts from the user's uncommitted changes, and works without a project", async () => {
  const bench = new RemoteBench();
  bench.project.write({ 'app.txt': 'draft\n' });
  expect((await bench.prepare(1, { wip: await bench.projects.snapshot(bench.team) })).read('app.txt')).toBe('draft\n');
  bench.team.project = undefined;
  const commit = await bench.finish(2, { 'new.txt': '' });
  expect(bench.folder(bench.paths.ownRepository('T1')).sh('git rev-parse team/web/2')).toBe(commit);
});

it.each([
  ['a shallow clone', 'git commit -q --allow-empty -m Second; git clone -q --depth 1 "file://$PWD" ../kind'],
  [
    'SHA-256',
    'git init -q -b main --object-format=sha256 ../kind; cp -r far ../kind; cd ../kind; git add .; git commit -qm A',
  ],
  [
    'a partial clone',
    'git config uploadpack.allowFilter true; git clone -q --sparse --filter=blob:none "file://$PWD" ../kind',
  ],
  [
    'a submodule',
    'git init -q -b main ../kind; git -C far init -q; git -C far add .; git -C far commit -qm A; P=$PWD; cd ../kind; git -c protocol.file.allow=always submodule -q add "$P/far"; git commit -qm A',
  ],
])('works with %s', async (_, script) => {
  const bench = new RemoteBench({ check: 'grep far far/away.txt' }, { 'far/away.txt': 'far\n' });
  bench.project.sh(script);
  bench.team.project = await bench.projects.resolve('kind');
  expect(await bench.merge(await bench.finish(1, { 'new.txt': 'new' }))).toMatchObject({ type: 'landed' });
  expect(bench.folder(bench.team.project.path).sh('cat new.txt; git status -s')).toBe('new');
});

confinedTest.skipIf(lacks('git-lfs'))('sends new LFS files, once', async () => {
  const bench = new RemoteBench();
  bench.project.sh('git lfs install; git lfs track "*.bin"');
  bench.project.commit({ 'old.bin': 'old' });
  (await bench.prepare(1)).write({ 'new.bin': 'new' });
  await bench.checkpoint(1);
  await bench.merge(await bench.done(1));
  expect(bench.project.sh('cat *.bin; git status -s')).toBe('newold');
  expect(bench.requests.filter(({ type }) => type === 'put-large')).toHaveLength(1);
});

confinedTest.skipIf(lacks('git-crypt'))("has the owner's git encrypt a file, or leaves it out", async () => {
  const bench = new RemoteBench();
  bench.project.sh('git-crypt init');
  bench.project.commit({ '.gitattributes': 'vault/** filter=git-crypt\n' });
  (await bench.prepare(1)).write({ 'vault/new.txt': 'new words\n' });
  await bench.checkpoint(1);
  await bench.merge(await bench.done(1));
  expect(bench.project.read('vault/new.txt')).toBe('new words\n');

  bench.project.sh('git-crypt lock');
  (await bench.prepare(2)).write({ 'vault/more.txt': 'more words\n', '.gitattributes': '' });
  await bench.checkpoint(2);
  expect((await bench.result(2)).leftovers).toEqual([{ kind: 'filter', name: 'vault/more.txt' }]);
  expect(bench.project.sh(everyObject)).not.toContain('words');
});

confinedTest('has the bot sign the commits before they are checked, or says why it could not', async () => {
  const bench = new RemoteBench({ check: 'git cat-file commit HEAD | grep signed-by-ada' });
  const signer = '#!/bin/sh\ncat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED " >&2; echo signed-by-ada';
  bench.folder(bench.paths.home).write({ signer });
  bench.project.sh('git config commit.gpgSign true; git config gpg.program ~/signer');
  const clone = await bench.prepare(1);
  clone.commit({ 'own.txt': '' }, 'Mine');
  clone.write({ 'left.txt': '' });
  await bench.checkpoint(1);
  const commit = await bench.done(1);
  await bench.merge(commit);
  expect(bench.project.sh('git rev-parse main; git log --pretty=raw | grep -c "^gpgsig"')).toBe(`${commit}\n2`);

  bench.project.sh('git config gpg.program false');
  (await bench.prepare(2)).write({ 'more.txt': '' });
  expect(await bench.result(2)).toMatchObject({ unsigned: expect.stringContaining('sign') });
});

it('removes a project that nothing has used for long, unless a clone borrows from it', async () => {
  const bench = new RemoteBench();
  const worker = bench.worker as WorkspaceContext;
  const stores = (): string[] => readdirSync(join(worker.paths.data, 'mirrors/stores'));
  const clone = await bench.prepare(1);
  await sweep(worker, Date.now() + 31 * DAY);
  expect(clone.sh('git log --format=%s')).toBe('Start');
  await bench.release(1);
  expect(stores()).toHaveLength(1);
  await sweep(worker, Date.now() + 31 * DAY);
  expect(stores()).toEqual([]);
});
