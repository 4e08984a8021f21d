import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { writeFiles } from '../rig/project.ts';
import { bash, needsSandbox, report, test, tool, write } from '../rig/setup.ts';
import { behindProxy, contentOf, done, HOUR, held, stage } from '../scenarios/stage.ts';

const files = { 'a.txt': 'original\n' };

needsSandbox(
  'a failing check goes back to the member twice, is never done, and holds up dependants',
  async ({ world }) => {
    const team = await stage(world, { files, check: '! grep broken a.txt' });
    await team.assign('Break it', [
      write('b.txt', ''),
      bash('echo broken > a.txt'),
      done,
      done,
      done,
      bash('echo mended > a.txt'),
      report('done', 'Mended a.txt.'),
    ]);
    await team.assign('Build on it', [bash('cat a.txt'), write('c.txt', ''), done], { after: '#1' });

    const blocked = await team.card('Merge anyway', /^❌.*#1 fails its check[\s\S]*broken[\s\S]*Waiting for it: #2/);
    expect(blocked.buttons).not.toContain('Merge');
    expect(
      team
        .requestsOf('Break it')
        .at(-1)
        ?.text.match(/fails on a fresh clone[^<]*<output>\s*broken/g),
    ).toHaveLength(2);
    expect(team.requestsOf('Build on it')).toEqual([]);
    expect(world.discord.notifications()).toHaveLength(1);

    await team.me.tap(blocked, 'Retry');
    expect((await team.outcome(2)).content).toMatch(/check passed[\s\S]*#1.*#2 into main/);
    expect(team.requestsOf('Build on it')[1]).toMatchObject({
      lastResult: 'mended',
      firstPrompt: expect.stringContaining('Mended a.txt.'),
    });
  },
);

needsSandbox('a check that cannot run is said at once, and its work needs Merge anyway', async ({ world }) => {
  const team = await stage(world, { files, check: 'Npm test' });
  expect(await team.card('Dismiss', /cannot run on main[\s\S]*Npm: command not found/)).toMatchObject({
    notifies: true,
  });
  await world.discord.message(/👥[\s\S]*The check fails on main/);
  expect(world.model.requests).toEqual([]);
  await team.assign('Do no harm', [write('b.txt', ''), done, done]);
  await team.assign('Follow', [done, done], { after: '1' });

  const failing = await team.card('Merge anyway', 'fails on the base too');
  expect(team.requestsOf('Do no harm').at(-1)?.text).toContain('<base_output>');
  await team.me.tap(failing, 'Details');
  const details = await world.discord.message('Output of the check', { channel: await team.thread(1) });
  expect(String(details.files[0].data) + world.memberLog('web', 'ann')).toMatch(/(Npm: command not found[\s\S]*){2}/);
  await team.me.tap(failing, 'Merge anyway');
  await team.heard('Follow', 'did not pass');
  expect(team.project.git('ls-files')).toContain('b.txt');
});

test('what a commit leaves out goes back to the member, and is then kept, offered and in time removed', async ({
  world,
}) => {
  const team = await stage(world, { files: { '.gitignore': '*.csv\nlib/\n' } });
  const include = tool('mcp__team__report', { status: 'done', summary: 'Done.', include: ['lib/util.sh'] });
  await team.assign('Measure', [write('results.csv', '1,2'), write('lib/util.sh', ''), done, include]);
  const outcome = await team.outcome(1);
  expect(team.requestsOf('Measure').at(-1)?.text).toMatch(/Git ignores these[\s\S]*util.sh\nresults.csv/);
  expect(outcome.content).toMatch(/git ignores it: `results.csv`[\s\S]*1 file changed/);
  const offer = await team.card('Send the files', 'results.csv');
  expect(String((await team.me.tap(offer, 'Send the files')).files[0].data)).toBe('1,2');

  const folder = /`(\/.*)`/.exec(offer.content)?.[1] ?? '';
  const stale = join(world.paths.data, 'uploads/1');
  writeFiles(stale, { 'old.png': '' });
  await world.advance(32 * 24 * HOUR);
  await world.eventually(() => !existsSync(stale));
  expect(contentOf(join(folder, 'results.csv'))).toBe('1,2');
  await team.me.tap(outcome, 'Merge');
  await world.discord.message('Merged into main');
  expect(team.project.git('branch', '--list', 'team/*')).toBe('');
  await world.advance(24 * HOUR);
  await world.eventually(() => !existsSync(folder));
});

test('dependants of a cancelled task become a decision, and only Retry starts them without its work', async ({
  world,
}) => {
  const team = await stage(world, { files });
  await team.assign('Go first', [held(done).step]);
  await team.assign('Follow', [write('b.txt', ''), done], { after: '1' });
  await team.me.command('cancel', { task: '1' });
  const decision = await team.card('Retry', /#2.*blocked/);

  const words = team.me.write(await team.thread(2), 'Do not start yet');
  await world.discord.message(({ replyTo }) => replyTo === words.id);
  expect((await team.me.command('status')).content).toMatch(/#2.*blocked/);
  await team.me.tap(decision, 'Retry');
  expect((await team.outcome(2)).content).toContain('Merge takes #2 into');
});

test('of two changes to the same lines, the second goes back to its member and needs a new tap', async ({ world }) => {
  const team = await stage(world, { files });
  const read = tool('Read', { file_path: 'a.txt' });
  await team.assign('Say red', [read, write('a.txt', 'red\n'), done]);
  await team.assign('Say blue', [read, write('a.txt', 'blue\n'), done, read, write('a.txt', 'red and blue\n'), done]);
  const [red, blue] = await Promise.all([team.outcome(1), team.outcome(2)]);
  expect(String((await team.me.tap(red, 'Diff')).files[0].data)).toContain('-original\n+red');

  await team.me.tap(red, 'Merge');
  await team.me.tap(blue, 'Merge');
  const mended = await world.discord.message(
    ({ id, buttons, content }) => id !== blue.id && buttons.includes('Merge') && content.includes('#2 done'),
  );
  expect(team.requestsOf('Say blue')[4].lastResult).toContain('<<<<<<<');
  expect(contentOf(join(team.project.path, 'a.txt'))).toBe('red\n');

  await team.me.tap(mended, 'Merge');
  await world.discord.message(({ id, content }) => id === mended.id && content.includes('Merged'));
  expect(contentOf(join(team.project.path, 'a.txt'))).toBe('red and blue\n');
});

test("a merge is refused over the user's uncommitted edits, which stay intact", async ({ world }) => {
  const team = await stage(world, { files });
  await team.assign('Edit', [tool('Read', { file_path: 'a.txt' }), write('a.txt', 'theirs\n'), done]);
  await team.outcome(1);
  const tip = team.project.git('rev-parse', 'main');
  team.project.write({ 'a.txt': 'mine\n' });

  await team.tap('Merge');
  await team.card('Merge', /uncommitted changes in a\.txt/);
  expect(contentOf(join(team.project.path, 'a.txt'))).toBe('mine\n');
  expect(team.project.git('rev-parse', 'main')).toBe(tip);

  team.project.git('stash');
  await team.tap('Merge');
  await world.discord.message('Merged into main');
  expect(contentOf(join(team.project.path, 'a.txt'))).toBe('theirs\n');
});

needsSandbox(
  'a merge is checked on the combined result, and one that is cut off by kill -9 lands once',
  async ({ world }) => {
    const check = 'grep -qs slow later.txt && sleep 60; ! test -e old.txt -a -e rival.txt';
    const team = await stage(world, { files, check });
    await team.assign('Add old', [write('old.txt', ''), done, bash('mv old.txt new.txt'), done]);
    const first = await team.outcome(1);
    const tip = team.project.commit({ 'rival.txt': '' });

    await team.me.tap(first, 'Merge');
    await team.heard('Add old', 'fails on a fresh clone');
    const second = await world.discord.message(({ id, buttons }) => id !== first.id && buttons.includes('Merge'));
    expect(team.project.git('rev-parse', 'main')).toBe(tip);

    team.project.commit({ 'later.txt': 'slow' });
    await team.me.tap(second, 'Merge');
    await world.eventually(() => world.bot.processes().some(({ command }) => command === 'sleep 60'));
    await world.bot.kill();
    team.project.commit({ 'later.txt': 'quick' });
    await world.bot.start();
    await world.discord.message('Merged into main');
    expect(team.project.git('ls-files').split('\n')).toEqual(['a.txt', 'later.txt', 'new.txt', 'rival.txt']);
    expect(team.project.git('status', '--porcelain')).toBe('');
  },
);

needsSandbox(
  'setup, copy, check and base are used, remembered for the project, and copied secrets are masked',
  async ({ world }) => {
    const team = await stage(world, { files: { '.gitignore': '.env\nbuilt\n' } });
    team.project.git('branch', 'develop');
    team.project.write({ '.env': 'DB_PASSWORD=correct-horse-battery\n' });
    await team.me.command('settings', {
      setup: 'cp .env built',
      copy: '.env',
      check: 'test -s built',
      base: 'develop',
    });
    await team.me.command('delete');
    await world.discord.message('web is deleted');

    await team.me.command('create', { name: 'again', project: 'shop' });
    await team.assign('Use it', [
      bash('cat built; touch b.txt'),
      report('done', 'It is correct-horse-battery.', ['built']),
    ]);
    const outcome = await team.outcome(1);
    expect(outcome.content).toMatch(/check passed[\s\S]*into develop/);
    expect(team.requestsOf('Use it')[1].lastResult).toContain('correct-horse-battery');
    expect(String(outcome.files[0].data) + world.memberLog('again', 'ada')).not.toContain('correct-horse');
    expect(team.project.git('ls-tree', '--name-only', 'team/again/1')).toBe('.gitignore\nb.txt');

    expect((await team.me.command('settings', { base: 'None' })).content).toContain('base: `main`');
    team.project.git('switch', 'develop');
    await team.me.command('create', { name: 'third', project: 'shop' });
    expect((await team.me.command('settings', { team: 'third' })).content).toContain('base: `develop`');
  },
);

needsSandbox('a setup that fails is a decision before any token is spent', async ({ world }) => {
  const team = await stage(world, { files });
  await team.me.command('settings', { setup: 'echo no such package; exit 1' });
  await team.assign('Never start', [done]);
  await team.card('Retry', /setup fails on main[\s\S]*no such package[\s\S]*This holds #1/);
  expect(world.model.requests).toEqual([]);
});

test('Open PR pushes the branch to a remote that is not on GitHub', async ({ world }) => {
  const team = await stage(world, { files });
  const remote = join(world.paths.root, 'remote.git');
  team.project.git('init', '--bare', remote);
  team.project.git('remote', 'add', 'origin', remote);

  await team.assign('Add a file', [write('b.txt', 'b'), done]);
  await team.tap('Open PR');
  await world.discord.message(/📤.*team\/web\/1/);
  expect(team.project.git('--git-dir', remote, 'show', 'team/web/1:b.txt')).toBe('b');
});

needsSandbox(
  'what a check leaves behind is not taken for work, even if the bot is killed meanwhile',
  async ({ world }) => {
    const opened = join(world.paths.home, 'signals');
    mkdirSync(opened);
    const check = `echo litter | tee a.txt check.log; test ! -e b.txt -o -e ${opened}/go || sleep 60`;
    const team = await stage(world, { files, check });
    await team.me.command('settings', { read: opened });
    await team.assign('Add one file', [write('b.txt', ''), done]);
    await world.eventually(() => world.bot.processes().some(({ command }) => command === 'sleep 60'));
    await world.bot.kill();
    writeFiles(opened, { go: '' });
    await world.bot.start();

    expect((await team.outcome(1)).content).toContain('1 file changed');
  },
);

needsSandbox('a host that setup or the check needs is put to the user', async ({ setUp }) => {
  const world = await setUp({ env: await behindProxy(async () => new Response('fetched')) });
  const team = await stage(world, { files, check: 'grep fetched b.txt && curl -fsS http://other.test' });
  await team.me.command('settings', { setup: 'curl -fsS http://site.test > b.txt' });
  await team.tap('Approve', /check of the base[\s\S]*site\.test/);
  await team.assign('Use the download', [bash('cat b.txt'), done]);

  await team.tap('Approve', /setup[\s\S]*site\.test/);
  await team.tap('Approve', /check \(#1\)[\s\S]*other\.test/);
  expect((await team.outcome(1)).content).toContain('check passed');
  expect(team.resultsOf('Use the download')).toEqual(['fetched']);
});

test("a fault in the repository is explained in the team's language", async ({ world }) => {
  const team = await stage(world, { files });
  await team.me.command('settings', { language: 'zh' });
  team.project.git('branch', '--move', 'renamed');
  await team.assign('Never start', [done]);

  await world.discord.message('基准分支“main”已不存在');
  expect(world.model.requests).toEqual([]);
});
