import { join } from 'node:path';
import { beforeEach, expect, it, onTestFinished } from 'vitest';
import type { Event } from '../../src/core/events.ts';
import { fetchBase } from '../../src/workspace/remotes/fetch.ts';
import { serve } from '../rig/serve.ts';
import { type Folder, Workbench } from './workbench.ts';

let bench: Workbench;
let server: Folder;

beforeEach(() => {
  bench = new Workbench();
  server = bench.folder(join(bench.paths.home, 'server'));
  server.sh(`git clone -q '${bench.project.path}' .`);
  bench.project.sh(`git remote add origin '${server.path}'; git fetch -q; git branch -qu origin/main`);
});

/** What the bot would be told. The team then remembers it, as the rules would have it do. */
async function fetch(timeLimitMs?: number): Promise<Event[]> {
  const events: Event[] = [];
  async function submit(event: Event) {
    events.push(event);
    if (event.type === 'base-fetched') bench.team.upstream = event.problem && { kind: event.problem.kind, post: 'p' };
    return { kind: 'ok' } as const;
  }
  await fetchBase(bench.context, bench.team, submit, timeLimitMs);
  return events;
}

const usersRefs = () => bench.project.sh('git for-each-ref refs/heads/main refs/heads/side refs/tags; git status -s');

it('starts from the remote’s tip when the base is behind, and moves nothing of the user’s', async () => {
  bench.project.sh('git branch side; git config fetch.prune true; git config fetch.pruneTags true; git tag mine');
  bench.project.sh('git config --add remote.origin.fetch +refs/heads/side:refs/heads/side');
  const newer = server.commit({ 'new.txt': '' });
  server.sh('git branch side; git tag v2');
  const before = usersRefs();
  const clone = await bench.prepare(1);
  expect(clone.sh('git rev-parse HEAD main origin/main origin/side').split('\n')).toEqual(Array(4).fill(newer));
  expect(usersRefs()).toBe(before);

  clone.write({ 'own.txt': '' });
  const { changes } = await bench.result(1);
  expect(changes).toMatchObject({ start: newer, files: 1 });
  expect(await bench.merge(changes.commit)).toMatchObject({ type: 'landed' });
  expect(bench.project.sh('git status -s; ls')).toBe('app.txt\nnew.txt\nown.txt');
});

it('starts from the user’s base when that is ahead', async () => {
  const own = bench.project.commit({ 'mine.txt': '' });
  expect(await fetch()).toEqual([]);
  expect((await bench.prepare(1)).sh('git rev-parse HEAD')).toBe(own);
});

it('starts from the user’s base when the two have diverged, and says so once', async () => {
  const own = bench.project.commit({ 'mine.txt': '' });
  server.commit({ 'theirs.txt': '' });
  expect(await fetch()).toMatchObject([{ problem: { kind: 'diverged', detail: 'origin/main' } }]);
  expect(await fetch()).toEqual([]);
  expect((await bench.prepare(1)).sh('git rev-parse HEAD')).toBe(own);

  bench.project.sh('git pull -q --rebase');
  expect(await fetch()).toMatchObject([{ problem: undefined }]);
});

it('goes on when the remote cannot be reached, and says so once', async () => {
  bench.project.sh(`git remote set-url origin '${server.path}-gone'`);
  expect(await fetch()).toMatchObject([{ problem: { kind: 'unreachable', detail: expect.stringContaining('-gone') } }]);
  expect(await fetch()).toEqual([]);
  expect(await bench.prepare(1)).toMatchObject({ type: 'prepared' });
});

it('gives up on a remote that never answers, and leaves nothing waiting for it', async () => {
  const silent = await serve(() => new Promise<Response>(() => {}));
  onTestFinished(silent.close);
  const hungUp = new Promise((resolve) => silent.server.once('connection', (socket) => socket.once('close', resolve)));
  bench.project.sh(`git remote set-url origin ${silent.url}/app.git`);
  expect(await fetch(1000)).toMatchObject([{ problem: { detail: expect.stringContaining('took too long') } }]);
  await hungUp;
}, 15_000);

it('is not stopped by a branch on the remote that has taken a folder’s name', async () => {
  server.sh('git branch fix/old');
  await fetch();
  server.sh('git branch -m fix/old fix');
  const newer = server.commit({ 'new.txt': '' });
  expect(await fetch()).toEqual([]);
  expect((await bench.prepare(1)).sh('git rev-parse HEAD')).toBe(newer);
});

it('fetches for two bases of one project at once', async () => {
  server.sh('git branch side');
  bench.project.sh('git fetch -q; git branch -q side origin/side');
  server.commit({ 'new.txt': '' });
  server.sh('git branch -f side; for n in $(seq 200); do git branch b$n; done');
  const events: Event[] = [];
  const submit = async (event: Event) => (events.push(event) && { kind: 'ok' }) as never;
  await Promise.all(['main', 'side'].map((base) => fetchBase(bench.context, { ...bench.team, base }, submit)));
  expect(events).toEqual([]);
});

it('asks nobody when the base tracks no remote', async () => {
  bench.project.sh(`git branch --unset-upstream; git remote set-url origin '${server.path}-gone'`);
  expect(await fetch()).toEqual([]);
});
