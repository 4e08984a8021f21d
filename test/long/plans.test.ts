import { expect } from 'vitest';
import { writeFiles } from '../rig/project.ts';
import { bash, needsSandbox, report, test, tool, write } from '../rig/setup.ts';
import { done, held, MINUTE, stage } from '../scenarios/stage.ts';

const files = { 'README.md': 'A shop.\n' };
const step = (key: string, after: string[] = [], member?: string) => ({
  key,
  title: `Step ${key}`,
  brief: `Do ${key}`,
  after,
  member,
});
const plan = (...tasks: object[]) => tool('mcp__lead__plan', { tasks });

needsSandbox(
  'a goal of six tasks costs two notifications, two taps and two calls of the lead beyond its reading',
  async ({ world }) => {
    const team = await stage(world, { files, check: 'test -e README.md' });
    const tasks = [step('a'), step('b'), step('c'), step('d', ['a']), step('e', ['b']), step('f', ['c', 'd', 'e'])];
    const together = held(done);
    for (const { key } of tasks) team.script(`Do ${key}`, [write(`${key}.txt`, key), together.step]);
    world.model.lead('<goal>', [tool('Read', { file_path: 'README.md' }), plan(...tasks)]);

    await team.me.command('plan', { goal: 'Build the checkout' });
    expect((await team.card('Start')).buttons).toEqual(['Start', 'Revise', 'Cancel']);
    expect(team.leadRequests()[1].lastResult).toContain('A shop.');
    await team.tap('Start');
    await Promise.all(['a', 'b', 'c'].map((key) => team.heard(`Do ${key}`, `${key}.txt`)));
    together.open();

    await team.me.tap(
      await world.discord.message(/Plan done.*check passed.*6 files changed/s, { timeoutMs: 50_000 }),
      'Merge',
    );
    await world.discord.message('Merged into main');
    expect(team.project.git('ls-files').split('\n')).toEqual(['README.md', ...tasks.map(({ key }) => `${key}.txt`)]);
    expect(world.discord.notifications()).toHaveLength(2);
    expect(team.leadRequests()).toHaveLength(3);
  },
);

test('a plan with a cycle, an unknown member or a hundred tasks goes back to the lead, and nothing starts', async ({
  world,
}) => {
  const team = await stage(world, { files });
  const hundred = Array.from({ length: 100 }, (_, index) => step(`k${index}`));
  world.model.lead('<goal>', [plan(step('a', ['b']), step('b', ['a'])), plan(step('a', [], 'zed')), plan(...hundred)]);
  await team.me.command('plan', { goal: 'Do the impossible' });

  expect((await team.card('Retry')).content).toContain('this one has 100');
  expect(team.leadRequests().map(({ lastResult }) => lastResult)).toEqual([
    '',
    expect.stringContaining('cycle'),
    expect.stringContaining('ann, bob, cat'),
  ]);
  expect(world.discord.threads()).toEqual([]);
});

test('Revise plans again with the feedback, and a blocked task of a plan is raised at once', async ({ world }) => {
  const team = await stage(world);
  world.model.lead('<goal>', [plan(step('whole'))]);
  world.model.lead('In two steps', [plan(step('a'), step('b'))]);
  const slow = held(done);
  team.script('Do a', [report('blocked', 'Which currency?'), write('a.txt', ''), done]);
  team.script('Do b', [write('b.txt', ''), slow.step]);
  await team.me.command('plan', { goal: 'Take payments' });

  await team.me.reply(await team.card('Revise'), 'In two steps, please', 'Revise');
  const revised = await team.card('Start', 'Step b');
  await world.bot.restart();
  await team.me.tap(revised, 'Start');
  await team.me.reply(await team.card('Retry', 'Which currency?'), 'Euros');
  slow.open();
  expect((await world.discord.message('Plan done')).buttons).not.toContain('Merge');

  await team.assign('Look', [tool('Read', { file_path: 'b.txt' }), tool('Read', { file_path: 'a.txt' }), done]);
  await team.outcome(3);
  expect(team.requestsOf('Look').at(-1)?.text).not.toContain('does not exist');
});

test("the planner reads under a member's limits, and its time runs out", async ({ world }) => {
  const team = await stage(world, { files });
  team.project.write({ '.env': 'PRIVATE' });
  writeFiles(world.paths.home, { '.ssh/id_rsa': 'PRIVATE' });
  const search = (path: string) => bash(`grep -rE 'PRIV|DISCORD_TOKEN|shop' ${path}`);
  const reads = [`${team.project.path}/.env`, `${world.paths.run}/.env`].map((path) =>
    tool('Read', { file_path: path }),
  );
  world.model.lead('<goal>', [
    [...reads, search(world.paths.root), search(world.paths.home), search('.'), bash('touch made')],
    held(plan(step('a'))).step,
  ]);
  await team.me.command('plan', { goal: 'Look around' });

  const { text, tools } = await world.model.request(({ turn }) => turn === 1);
  expect(text).toContain('A shop.');
  for (const secret of ['PRIVATE', world.discord.token]) expect(text).not.toContain(secret);
  expect(text).toContain('You can only read the project');
  expect(tools.filter((name) => /write|edit/i.test(name))).toEqual([]);
  await world.advance(5 * MINUTE + 1);
  await team.card('Retry', 'could not make a plan');
  await world.processesGone();
});
