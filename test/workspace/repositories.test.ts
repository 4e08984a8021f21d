import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createRemotes } from '../../src/workspace/remotes/remotes.ts';
import { Workbench } from './workbench.ts';

it.each([
  ['a shallow clone', 'git commit -q --allow-empty -m Second; git clone -q --depth 1 "file://$PWD" ../kind'],
  ['a linked worktree', 'git checkout -q --detach; git worktree add -q ../kind main'],
  ['a clone that borrows objects itself', 'git clone -q --shared . ../kind'],
  ['a separate git folder', 'git clone -q --separate-git-dir ../../kind.git . ../kind'],
  ['SHA-256', 'git init -q -b main --object-format=sha256 ../kind; cd ../kind; git commit -q --allow-empty -m Start'],
])('works in %s', async (_, script) => {
  const bench = new Workbench();
  bench.project.sh(script);
  bench.team.project = await bench.projects.resolve('kind');
  expect(await bench.merge(await bench.finish(1, { 'new.txt': 'new' }))).toMatchObject({ type: 'landed' });
  expect(bench.folder(bench.team.project.path).sh('cat new.txt; git status -s')).toBe('new');
});

it("fills submodules from the user's checkout, and does not lose an edit in one silently", async () => {
  const bench = new Workbench();
  bench.repository('lib', { 'lib.txt': 'lib' });
  bench.project.sh('git -c protocol.file.allow=always submodule -q add ../lib vendor/lib; git commit -qm Lib');
  const clone = await bench.prepare(1);
  expect(clone.sh('cat vendor/lib/lib.txt; git status -s')).toBe('lib');

  clone.write({ 'vendor/lib/lib.txt': 'patched', 'vendor/lib/added.c': '', 'new.txt': '' });
  const named = async () => (await bench.result(1)).leftovers.map(({ kind, name }) => `${kind} ${name}`).sort();
  expect(await named()).toEqual(['submodule vendor/lib/added.c', 'submodule vendor/lib/lib.txt']);
  clone.write({ 'vendor/lib/lib.txt': 'lib' }).sh('mv vendor/lib/added.c vendor/lib/built.o');
  expect(await named()).toEqual([]);
  expect(await bench.merge(await bench.done(1))).toMatchObject({ type: 'landed' });
});

it('saves the files of a repository that the member made inside the clone', async () => {
  const bench = new Workbench();
  (await bench.prepare(1)).sh('git init -q site; touch site/index.html');
  expect(bench.project.filesAt(await bench.done(1))).toEqual(['app.txt', 'site/index.html']);
});

it.skipIf(spawnSync('git', ['lfs', 'version']).status !== 0)(
  'gives LFS pointers, and stores new large files',
  async () => {
    const bench = new Workbench();
    bench.project.sh('git lfs install; git lfs track "*.bin"');
    bench.project.commit({ 'old.bin': 'old' });
    const clone = await bench.prepare(1);
    expect(clone.read('old.bin')).toContain('oid sha256:');

    clone.commit({ 'committed.bin': 'a' });
    clone.write({ 'left.bin': 'b' });
    expect(await bench.merge(await bench.done(1))).toMatchObject({ type: 'landed' });
    await bench.release(1);
    expect(bench.project.sh('cat *.bin; git status -s')).toBe('abold');

    const remote = bench.folder(join(bench.paths.home, 'remote.git'));
    remote.sh('git init -q --bare');
    bench.project.sh(`git remote add origin 'file://${remote.path}'`);
    const commit = bench.project.sh('git rev-parse main');
    const work = { project: bench.project.path, base: 'main', branch: 'team/web/1', commit };
    await createRemotes(bench.context).push({ team: 'T1', work } as never, { remote: 'origin', branch: work.branch });
    expect(remote.sh('find lfs/objects -type f').split('\n')).toHaveLength(3);
  },
);

it('works in a sparse clone that has fetched no other file', async () => {
  const bench = new Workbench({ check: 'grep far far/away.txt' }, { 'app.txt': 'one\n', 'far/away.txt': 'far\n' });
  bench.project.sh(
    'git config uploadpack.allowFilter true; git clone -q --sparse --filter=blob:none "file://$PWD" ../kind',
  );
  bench.team.project = await bench.projects.resolve('kind');
  const project = bench.folder(bench.team.project.path);
  const commit = await bench.finish(1, { 'far/away.txt': 'farther\n', 'app.txt': 'two\n' });
  project.commit({ 'other.txt': '' });
  expect(await bench.merge(commit)).toMatchObject({ type: 'landed' });
  expect(project.sh('cat app.txt; git show main:far/away.txt; git status -s; ls')).toBe(
    'two\nfarther\napp.txt\nother.txt',
  );
});

it("signs commits as the owner's are, or says why it could not", async () => {
  const bench = new Workbench();
  const signer = '#!/bin/sh\ncat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED " >&2; echo signed-by-ada';
  bench.folder(bench.paths.home).write({ signer });
  bench.project.sh('git config commit.gpgSign true; git config gpg.program ~/signer');
  (await bench.prepare(1)).commit({ 'own.txt': '' }, 'Mine');
  const commit = await bench.finish(1, { 'left.txt': '' });
  expect(await bench.result(1)).toMatchObject({ changes: { commit }, leftovers: [] });
  bench.project.commit({ 'other.txt': '' });
  await bench.merge(commit);
  const counts = 'git rev-list --count main; git log --pretty=raw main | grep -c "^gpgsig signed-by-ada"';
  expect(bench.project.sh(counts)).toBe('4\n3');

  bench.project.sh('git config gpg.program false');
  (await bench.prepare(2)).write({ 'more.txt': '' });
  expect(await bench.result(2)).toMatchObject({ changes: { files: 1 }, unsigned: expect.stringContaining('sign') });
});
