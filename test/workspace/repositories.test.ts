import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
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
  expect(await bench.check(1)).toMatchObject({ output: expect.stringContaining('vendor/lib/lib.txt') });
  clone.write({ 'vendor/lib/lib.txt': 'lib' });
  expect(await bench.check(1)).toMatchObject({ output: expect.stringContaining('vendor/lib/added.c') });
  clone.write({ '.gitignore': '/vendor/lib/*.o' }).sh('mv vendor/lib/added.c vendor/lib/built.o');
  expect(await bench.check(1)).toMatchObject({ changes: { files: 2 } });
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
    bench.withGh('exit 1');
    await bench.run('open-pr', { outcome: { title: '', summary: '', work } as never });
    expect(remote.sh('find lfs/objects -type f').split('\n')).toHaveLength(3);
  },
);
