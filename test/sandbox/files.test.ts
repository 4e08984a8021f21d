import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { createProject, writeFiles } from '../rig/project.ts';
import { confinedTest, linuxTest, listen, open, SYSTEM_PATH } from './open.ts';
import { scratchPaths } from './scratch.ts';

const codeOf = (attempt: Promise<unknown>) =>
  attempt.then(
    () => 'done',
    (error) => error.code,
  );

describe.each([
  ['confined', true, confinedTest],
  ['unconfined', false, test],
])('the files of a %s sandbox', (_, confined, test) => {
  test('are read, written and copied, if they are plain and allowed', async () => {
    const paths = scratchPaths();
    writeFiles(paths.home, { secret: 'private' });
    const { sandbox, run, say, workspace } = await open({ paths, confined });
    await run(`touch tool; chmod 755 tool; mkfifo pipe; ln -s ${paths.home}/secret link; echo note >$TMPDIR/note`);
    const large = Buffer.alloc(1_300_000, 'abc');
    await Promise.all([sandbox.write('tool', 'echo ran'), sandbox.write('new/文件', large)]);
    expect(await say('./tool')).toBe('ran');
    expect(await sandbox.read('new/文件', 4)).toEqual({ data: Buffer.from('abca'), size: large.length });
    expect((await sandbox.read(`${await say('echo $TMPDIR')}/note`, 99)).data.toString()).toBe('note\n');

    const copy = join(paths.home, 'copy');
    expect(await sandbox.copyOut(join(workspace, 'new/文件'), copy, large.length)).toBe(large.length);
    expect(readFileSync(copy).equals(large)).toBe(true);
    expect([await codeOf(sandbox.copyOut('new/文件', copy, 99)), existsSync(copy)]).toEqual(['EFBIG', false]);

    const refused = expect.stringMatching(/^E(NOENT|ACCES|PERM|ROFS)$/);
    const reads = ['missing', 'new', 'pipe', '/dev/zero', 'link'].map((path) => codeOf(sandbox.read(path, 99)));
    expect(await Promise.all(reads)).toEqual(['ENOENT', 'EISDIR', 'EINVAL', expect.stringMatching(/^E/), refused]);
    const writes = ['pipe', 'link', '../inbox/new'].map((path) => codeOf(sandbox.write(path, 'changed')));
    expect(await Promise.all(writes)).toEqual(['ENXIO', refused, refused]);
  });
});

confinedTest('a process that swaps a link cannot lead a read or a write outside', async () => {
  const paths = scratchPaths();
  writeFiles(paths.home, { secret: 'private' });
  const { sandbox, run } = await open({ paths });
  const swap = `while (1) { for ("plain", "${paths.home}/secret") { symlink $_, "next"; rename "next", "link" } }`;
  await run(`printf plain >plain; ln -s plain link; perl -e '${swap}' &`);
  const seen = new Set<string>();
  for (let round = 0; round < 40 || seen.size < 2; round += 1) {
    await codeOf(sandbox.write('link', 'plain'));
    seen.add(
      await sandbox.read('link', 99).then(
        ({ data }) => data.toString(),
        () => 'refused',
      ),
    );
  }
  expect([...seen].sort()).toEqual(['plain', 'refused']);
  expect(readFileSync(join(paths.home, 'secret'), 'utf8')).toBe('private');
});

confinedTest('commands read the allow-list only, even when a parent of the rest is opened', async () => {
  const paths = { ...scratchPaths() };
  const inHome = (name: string) => join(paths.home, name);
  paths.envFile = inHome('bot/settings');
  const always = [
    paths.envFile,
    paths.database,
    join(paths.job('theirs').workspace, 'a'),
    ...['.ssh/id', '.claude/.credentials.json', 'data/.env'].map(inHome),
  ];
  const unlessOpened = ['notes', 'projects/app/file', 'projects/other/file'].map(inHome);
  writeFiles(
    '/',
    Object.fromEntries([
      ...always.map((path) => [path, 'private ']),
      ...unlessOpened.map((path) => [path, 'personal ']),
    ]),
  );
  writeFiles(paths.home, { 'data/set': 'data ', 'projects/app/.git/objects/x': 'object ' });
  writeFiles(paths.job('mine').inbox, { note: 'attached' });
  await listen(
    createServer((_, response) => response.end('socket ')),
    inHome('data/db.sock'),
  );
  await listen(
    createServer((_, response) => response.end('socket ')),
    paths.socket,
  );
  const command = `exec 2>/dev/null; for socket in ${inHome('data/db.sock')} ${paths.socket}; do curl -s --noproxy '*' --unix-socket $socket http://x; done
    cat ${[...always, ...unlessOpened].join(' ')} ${inHome('data/set')} ${inHome('projects/app/.git/objects/x')} ../inbox/note
    touch made $TMPDIR/made ~/made ../inbox/made ${inHome('made')} ${inHome('data/made')}`;

  const { say, workspace, tmp, inbox, spec, close } = await open({
    paths,
    read: [inHome('data'), inHome('.ssh'), paths.work],
  });
  expect(await say(command)).toBe('data object attached');
  expect(await say('cat ~/data/set')).toBe('data');
  expect(readdirSync(workspace)).toEqual(['made']);
  const written = [tmp, spec.home?.folder ?? '', inbox, paths.home, inHome('data')].map((folder) =>
    existsSync(join(folder, 'made')),
  );
  expect(written).toEqual([true, true, false, false, false]);
  await close();
  expect(await (await open({ paths, read: [paths.home] })).say(command)).toBe(
    'personal personal personal data object attached',
  );
});

confinedTest('a read-only workspace cannot be written, and a job has caches of its own', async () => {
  const paths = scratchPaths();
  const [planner, other] = await Promise.all([open({ paths, readOnly: true }), open({ paths, job: 'other' })]);
  await expect(planner.sandbox.write('file', '')).rejects.toThrow();
  const cached = await planner.say('touch file 2>/dev/null; mkdir ~/.npm; touch ~/.npm/poison; echo ~/.npm/poison');
  expect([readdirSync(planner.workspace), existsSync(cached)]).toEqual([[], true]);
  expect(await other.say(`ls ${cached} ~/.npm 2>/dev/null`)).toBe('');
});

linuxTest('/tmp outlasts the sandbox, and a link left in it does not move what is mounted there', async () => {
  const paths = scratchPaths();
  const { tmp } = paths.job('mine');
  const target = join(paths.home, 'target');
  for (const folder of [tmp, target]) mkdirSync(folder, { recursive: true });
  symlinkSync(`/oldroot${target}`, join(tmp, paths.home.split('/')[2] ?? ''));
  const first = await open({ paths });
  await first.run('echo kept >/tmp/file; echo lost >/dev/shm/file');
  await first.close();
  expect(await (await open({ paths })).say('cat /tmp/file; ls /dev/shm')).toBe('kept');
  expect([statSync(join(tmp, 'file')).size, readdirSync(target)]).toEqual([5, []]);
});

confinedTest(
  'git works on every file of a clone that borrows its objects, with the plain settings of its owner',
  async () => {
    const paths = scratchPaths();
    const names = ['.mcp.json', '.vscode/a', '.idea/a', '.gitmodules', '.claude/settings.json', '.claude/commands/a'];
    const repository = join(paths.projects, 'app');
    const env = { PATH: SYSTEM_PATH, HOME: paths.home };
    createProject(repository, Object.fromEntries(names.map((name) => [name, ''])), env);
    execaSync('git', ['clone', '--shared', repository, paths.job('mine').workspace], { env, extendEnv: false });
    writeFiles(paths.home, {
      '.gitconfig':
        '[user]\n\tname = Owner\n\temail = o@example.com\n[safe]\n\tdirectory = /a\n\tdirectory = /b\n[http]\n\textraHeader = private\n',
    });
    const { say } = await open({ paths });
    const output = await say(`set -e; git status --short; for name in ${names.join(' ')}; do echo '#' >>$name; done
    git config core.hooksPath .husky; touch .git/hooks/pre-push; git config --global pull.ff only
    git commit -qam change; git diff --name-only HEAD~ | wc -l; git config --global --list`);
    expect(output.trim().split('\n')).toEqual([
      '6',
      'user.name=Owner',
      'user.email=o@example.com',
      'safe.directory=/a',
      'safe.directory=/b',
      'pull.ff=only',
    ]);
  },
);
