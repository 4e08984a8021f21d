// What a member made and its commit does not hold.
import { existsSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Workbench } from './workbench.ts';

const FILES = { '.gitignore': '*.csv\nout/\ndist/\nlib/\n', 'app.txt': 'one\n', Makefile: '' };

test('an ignored result is kept and offered, and dependencies and build output are not', async () => {
  const bench = new Workbench({ check: 'mkdir lib; cp app.txt lib/app.js' }, FILES);
  const clone = await bench.prepare(1);
  clone.write({
    'results.csv': '1,2',
    'node_modules/a/index.js': '',
    'dist/app.js': '',
    'dist/run.sh': '',
    'lib/app.js': 'one\n',
  });
  clone.sh('mkdir out; touch out/1 out/2 out/3 out/4 out/5 out/6; ln -s /etc/passwd link.csv');

  expect((await bench.result(1)).leftovers.map(({ name }) => name).sort()).toEqual([
    'dist/run.sh',
    'link.csv',
    'out/',
    'results.csv',
  ]);
  const { kept } = await bench.release(1, 'done');
  expect(kept.names.sort()).toEqual(['dist/run.sh', 'link.csv', 'out/', 'results.csv']);
  expect(kept.files.map(({ name }) => name)).toEqual(['run.sh', '1', '2', '3', '4', '5', '6', 'results.csv']);
  expect(bench.folder(kept.folder).read('results.csv')).toBe('1,2');
  expect((await bench.release(1, 'done')).kept).toBeUndefined();
});

test.each([
  ['a stash', 'echo two > app.txt; git stash -q', 'stash@{0}'],
  ['a commit on the branch that it left', 'echo two > app.txt; git commit -qam Two; git checkout -q main', /^left-/],
  ['another branch', 'git checkout -qb side; echo two > app.txt; git commit -qam Two; git checkout -q -', 'side'],
])('%s is put to the member, and otherwise kept on a branch', async (_, script, name) => {
  const bench = new Workbench();
  (await bench.prepare(1)).sh(script);
  expect((await bench.result(1)).leftovers).toMatchObject([
    { name: expect.stringMatching(name instanceof RegExp ? name : RegExp.escape(name)) },
  ]);
  const { kept } = await bench.release(1, 'done');
  expect(bench.project.sh(`git show ${kept.branches[0]}:app.txt`)).toBe('two');
  expect((await bench.run('close', {})).branches).toEqual(kept.branches);
});

test('ordinary use of git leaves nothing to ask about', async () => {
  const bench = new Workbench();
  (
    await bench.prepare(1)
  ).sh(`echo two > app.txt; git commit -qam Two; echo three > app.txt; git commit -qa --amend -m Three
    echo four > app.txt; git stash -q; git checkout -q main; git checkout -q -; git stash apply -q; git commit -qam Four
    git checkout -qb side; touch side; git add .; git commit -qm Side; git checkout -q -; git cherry-pick -x side
    GIT_SEQUENCE_EDITOR="sed -i 2s/pick/fixup/" git rebase -qi main; git tag v1`);
  expect((await bench.result(1)).leftovers).toEqual([]);
});

test('a file that is not committed outlasts a merge that takes its place', async () => {
  const bench = new Workbench({}, FILES);
  (await bench.prepare(1)).write({ 'a.csv': 'mine', 'b.csv': 'mine too' });
  bench.project.write({ 'a.csv': 'theirs' }).sh('git add -f a.csv; git commit -qm Theirs');
  const clone = await bench.prepare(1, { pull: ['main'] });
  expect(clone.sh('cat a.csv a.csv.* b.csv')).toBe('theirsminemine too');
});

/** What a member does with the text `$T`, which is new each time. None of these discards anything on purpose. */
const MEMBER_STEPS = [
  'echo $T > $T.txt',
  'echo $T >> app.txt',
  'echo $T > $T.csv',
  'mkdir -p out/deep; echo $T > out/deep/$T',
  'mkdir -p sub; echo $T > sub/$T',
  `printf '%s\\n' $T ghp_${'a1B2c3'.repeat(6)} > $T.js`,
  'git init -q $T; cd $T; echo $T > file; git add .; git commit -qm Nested',
  'echo $T > $T.txt; git add $T.txt; git commit -qm Work',
  'echo $T > $T.txt; git stash -qu',
  'git stash apply -q',
  'git checkout -qb $T',
  'git checkout -q main',
  'git checkout -q --detach',
  'echo $T > $T.txt; git add $T.txt; git commit -qam Undone; git reset -q --keep HEAD~',
  'echo $T > $T.txt; git add $T.txt; git commit -qam Rebased; git rebase -qx false HEAD~',
];

test('after any run of git and file commands and any ending, all that was written is saved, or kept and named', async () => {
  const step = fc.constantFrom(...MEMBER_STEPS, 'check', 'pull');
  const story = fc.tuple(
    fc.array(step, { minLength: 4, maxLength: 12, size: 'max' }),
    fc.constantFrom('done', 'cancelled'),
  );
  const property = fc.asyncProperty(story, async ([steps, wanted]) => {
    const bench = new Workbench({}, FILES);
    bench.project.sh(
      'git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub; mkdir sub; git commit -qm Sub',
    );
    const clone = await bench.prepare(1);
    const written: string[] = [];
    for (const [index, script] of steps.entries()) {
      const text = `text${index}x`;
      if (script === 'check') await bench.check(1);
      else if (script === 'pull') {
        bench.project.commit({ 'app.txt': `base ${index}\n` });
        await bench.prepare(1, { pull: ['main'] });
      } else {
        clone.sh(`T=${text}; (${script}) || true`);
        if (script.includes('echo') || script.includes('printf')) written.push(text);
      }
    }
    const isDone = wanted === 'done' && (await bench.check(1)).type === 'checked';
    const { kept, failure } = await bench.release(1, isDone ? 'done' : 'cancelled');
    expect([failure, existsSync(clone.path)]).toEqual([undefined, false]);

    expect(bench.project.sh('git cat-file --batch-all-objects --batch')).not.toContain('ghp_');
    const inFolder = `find '${kept?.folder}' -type f -exec cat {} +
      for bundle in '${kept?.folder}'/*/*.bundle; do git fetch -q "$bundle" refs/teamlead/keeping && git log -m -p FETCH_HEAD; done; true`;
    const found = bench.project.sh(
      `git log -m -p --ignore-missing team/web/1 ${kept?.branches.join(' ') ?? ''} --; set +e; ${kept?.folder ? inFolder : ''}`,
    );
    expect(written.filter((text) => !new RegExp(`^\\+?${text}$`, 'm').test(found))).toEqual([]);
  });
  const { LEFTOVER_RUNS = 6, LEFTOVER_SEED = 1 } = process.env;
  await fc.assert(property, { numRuns: Number(LEFTOVER_RUNS), seed: Number(LEFTOVER_SEED), endOnFailure: true });
}, 600_000);
