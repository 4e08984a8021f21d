import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Workbench } from './workbench.ts';

const HOOKS = 'pre-commit post-merge post-checkout post-index-change reference-transaction';
const FILTER = `git config filter.x.clean "$TRAP"; git config filter.x.smudge "$TRAP"; echo '* filter=x' > .gitattributes`;

// Each runs in the workspace with no sandbox in its way. `$TRAP` is a program that must never run.
const PLANTED = {
  hooks: `git config --unset core.hooksPath; for hook in ${HOOKS}; do cp "$TRAP" .git/hooks/$hook; done`,
  'a file monitor': 'git config core.fsmonitor "$TRAP"',
  'a filter': FILTER,
  "the owner's own filter": `git config --global filter.x.clean "$TRAP"; echo 'work.txt filter=x' > .git/info/attributes`,
  'a nested repository': `git init -q lib; cd lib; echo a > f; git add f; git commit -qm F; git -C .. add lib; ${FILTER}; echo b > f`,
  'a repository in a submodule': `git init -q lib; cd lib; echo a > f; git add f; git commit -qm F
    printf '[submodule "lib"]\\npath = lib\\nurl = ./lib\\nignore = none\\n' > ../.gitmodules
    git -C .. add -f lib .gitmodules; ${FILTER}; echo b > f`,
  'a second git folder': `cp -R .git ../tmp/git; git config -f ../tmp/git/config core.fsmonitor "$TRAP"; echo ../../tmp/git > .git/commondir`,
  'a .git that points to another project': 'rm -rf .git; echo "gitdir: $OTHER/.git" > .git',
  'a .git that is a symlink': 'rm -rf .git; ln -s "$OTHER/.git" .git',
  'a new .git': 'rm -rf .git; git init -q; git commit -q --allow-empty -m Fresh',
  'symlinks inside .git': 'rm -rf .git/refs .git/index; ln -s "$OTHER/.git/refs" "$OTHER/.git/index" .git',
  "another project's objects":
    'echo "$OTHER/.git/objects" >> .git/objects/info/alternates; git update-ref HEAD $(git -C "$OTHER" rev-parse HEAD)',
};

it.each(Object.entries(PLANTED))('saves and merges the work, unmoved by %s', async (_, script) => {
  const bench = new Workbench();
  const home = bench.folder(bench.paths.home).write({ trap: '#!/bin/sh\ntouch "$0.ran"\n' });
  const other = bench.repository('other', { 'private.txt': '' });
  const fingerprint = (): string => other.sh('find . -type f -exec cksum {} + | sort');
  const before = fingerprint();

  const clone = (await bench.prepare(1)).write({ 'work.txt': 'done' });
  clone.sh(`TRAP='${home.path}/trap' OTHER='${other.path}'; ${script}`);
  bench.project.commit({ 'later.txt': '' });
  await bench.prepare(1, { pull: ['main'] });
  expect(await bench.merge(await bench.done(1))).toMatchObject({ type: 'landed' });

  expect(existsSync(join(home.path, 'trap.ran'))).toBe(false);
  expect(fingerprint()).toBe(before);
  expect(bench.project.sh('cat work.txt app.txt')).toBe('doneone');
  expect(bench.project.filesAt('main')).not.toContain('private.txt');
});

it("runs none of the project's hooks, which a member can edit", async () => {
  const bench = new Workbench();
  bench.project.sh('git config core.hooksPath hooks');
  const hooks = HOOKS.split(' ').map((name) => [`hooks/${name}`, '#!/bin/sh\ntouch ran\n']);
  await bench.merge(await bench.finish(1, Object.fromEntries(hooks)));
  expect(bench.project.sh('ls')).toBe('app.txt\nhooks');
});

it("does not land a change to a script that the user's git runs as a filter", async () => {
  const bench = new Workbench();
  bench.project.sh("git config filter.x.smudge 'sh ./bin/filter'");
  const commit = await bench.finish(1, { 'bin/filter': 'touch ran', '.gitattributes': 'z filter=x', z: '' });
  expect(await bench.merge(commit)).toMatchObject({ obstacle: { detail: expect.stringContaining('bin/filter') } });
});
