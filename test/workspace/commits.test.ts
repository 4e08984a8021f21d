// What goes into a commit, and what does not.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Workbench } from './workbench.ts';

const KEY = `ghp_${'a1B2c3'.repeat(6)}`;
const everyObject = 'git cat-file --batch-all-objects --batch';

test('a secret is never committed, by the member or the bot, insisted on or not', async () => {
  const bench = new Workbench();
  const clone = await bench.prepare(1);
  clone.commit({ 'old.js': `key = '${KEY}'` });
  clone.sh('git rm -q old.js; git commit -qm Undo');
  clone.write({ '.env': 'DB_PASSWORD=correct-horse\n', 'app.txt': `${KEY}\n`, 'new.txt': '' });
  clone.write({ '.env.example': 'DB_PASSWORD=some-password\n' });
  bench.task(1).git.insisted = ['.env', 'app.txt'];

  const { leftovers, changes } = await bench.result(1);
  expect(leftovers.map(({ kind, name }) => `${kind} ${name}`).sort()).toEqual(['secret .env', 'secret app.txt']);
  expect(changes.files).toBe(2);
  const { kept } = await bench.release(1, 'done');
  expect(kept).toMatchObject({ count: 2, files: [] });
  expect(readFileSync(join(kept.folder, 'app.txt'), 'utf8')).toContain(KEY);
  expect(bench.project.sh(everyObject)).not.toMatch(/ghp_|correct-horse/);
});

test('a key that the project had already, and a placeholder, are no secrets', async () => {
  const bench = new Workbench({}, { 'fixture.js': `'${KEY}'\n` });
  (await bench.prepare(1)).write({ 'fixture.js': `// Made up\n'${KEY}'\n`, 'docs.md': 'AKIAIOSFODNN7EXAMPLE' });
  expect(await bench.result(1)).toMatchObject({ changes: { files: 2 }, leftovers: [] });
});

test('a very large file is left out unless the member insists, and its patch stays small', async () => {
  const bench = new Workbench();
  const clone = await bench.prepare(1);
  clone.sh('yes a line | head -c 22000000 > big.log; git add .; git commit -qm Log; truncate -s 200M huge.log');
  const { leftovers, changes } = await bench.result(1);
  expect([leftovers.map(({ kind }) => kind), changes.files]).toEqual([['large', 'large'], 0]);
  expect(
    bench.project.sh("git cat-file --batch-all-objects --batch-check='%(objectsize)' | sort -n | tail -1"),
  ).toMatch(/^\d{1,3}$/);

  clone.sh('for name in 1 2; do yes $name row | head -c 5000000 > $name.csv; done');
  bench.task(1).git.insisted = ['big.log'];
  const work = { ...(await bench.result(1)).changes, project: bench.project.path };
  const { files, patch } = await bench.projects.diff({ work, flags: [] }, 'whole');
  const { data, isCut } = await patch();
  expect([files.length, isCut, data.length <= 8 * 2 ** 20]).toEqual([3, true, true]);
});

test('an artifact is not work, and the member is asked only if it might be', async () => {
  const bench = new Workbench();
  const made = { 'shot.png': 'a', 'logo.png': 'b', 'notes.md': 'c', 'app.txt': 'See logo.png' };
  (await bench.prepare(1, { artifacts: Object.keys(made) })).write(made);
  const copies = bench.folder(bench.paths.artifacts('task1')).write(made);
  bench.task(1).report = { artifacts: Object.keys(made).map((name) => ({ name, path: join(copies.path, name) })) };

  const { changes, leftovers } = await bench.result(1);
  expect([changes.files, leftovers.map(({ name }) => name)]).toEqual([1, ['logo.png', 'notes.md']]);
  expect((await bench.release(1, 'done')).kept).toBeUndefined();
});

test.skipIf(spawnSync('git-crypt', ['version']).status !== 0 && !process.env.CI)(
  "a file under git-crypt is stored as the owner's git would store it, or not at all",
  async () => {
    const bench = new Workbench();
    bench.project.sh('git-crypt init');
    bench.project.commit({ '.gitattributes': 'vault/** filter=git-crypt\n', 'vault/old.txt': 'old words\n' });
    const clone = await bench.prepare(1);
    clone.commit({ 'vault/new.txt': 'new words\n' });
    clone.sh('mv vault/old.txt vault/moved.txt');
    const commit = await bench.done(1);
    expect(await bench.result(1)).toMatchObject({ changes: { commit }, leftovers: [] });
    await bench.merge(commit);
    expect(bench.project.sh('cat vault/*; git status -s')).toBe('old words\nnew words');

    bench.project.sh('git-crypt lock');
    (await bench.prepare(2)).write({ 'vault/more.txt': 'more words\n' });
    expect((await bench.result(2)).leftovers).toEqual([{ kind: 'filter', name: 'vault/more.txt' }]);
    expect((await bench.release(2, 'done')).kept).toMatchObject({ names: ['vault/more.txt'], files: [] });
    expect(bench.project.sh(everyObject)).not.toContain('words');
  },
);

test('a password from .env stays out of every file, however often the work is saved', async () => {
  const bench = new Workbench();
  (await bench.prepare(1)).write({
    '.env': 'DB_PASSWORD=Zq8hunter2Lmx91',
    'compose.yml': 'password: Zq8hunter2Lmx91',
    ok: '',
  });
  for (const _ of [1, 2]) expect(bench.project.filesAt(await bench.done(1))).toEqual(['app.txt', 'ok']);
});

test('secrets are told from ordinary settings', async () => {
  const secret = {
    'a/.env': 'DB_PASSWORD=hunter2',
    'b/.env': 'DB_PASSWORD=$2b9Zq8abc',
    'c/.env.local': 'DATABASE_URL=postgres://app:swordfish@localhost/app',
    'prod.env': 'API_KEY=Kq81mz0a',
    'aws.ini': `aws_secret_access_key = ${'aB3d'.repeat(10)}`,
    'db.js': "connect('postgres://app:Lm81zq0aPq77@db.shop.test/app')",
    'clone.sh': `git clone https://${KEY}@github.test/a`,
  };
  const ordinary = {
    '.env.development':
      'NEXTAUTH_URL=http://localhost:3000\nVITE_AUTH_MODE=disabled\nTOKEN_TTL_MS=86400000\nDB_PASSWORD=postgres',
    '.envrc': 'export GIT_AUTHOR_NAME=Margaret\nexport API_KEY=$(pass show api)\nexport SSH_KEY=/home/ada/key',
    'url.test.js': "parse('https://user:password@host.test')",
  };
  const bench = new Workbench();
  (await bench.prepare(1)).write({ ...secret, ...ordinary });
  expect(bench.project.filesAt(await bench.done(1))).toEqual([...Object.keys(ordinary), 'app.txt'].sort());
});

test('a worktree inside the clone is not committed as a second copy of the project', async () => {
  const bench = new Workbench();
  (await bench.prepare(1)).sh('git worktree add -q .worktrees/side; touch new.txt');
  expect(bench.project.filesAt(await bench.done(1))).toEqual(['app.txt', 'new.txt']);
});
