import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { apiError, needsSandbox, test, tool, write } from '../rig/setup.ts';
import { done, HOUR, held, MINUTE, silentCommand, stage } from '../scenarios/stage.ts';

const NAMES = ['One', 'Two', 'Three'];

test('when the bot is killed its members stop, and after a restart each finishes once', async ({ world }) => {
  const team = await stage(world, { files: { 'a.txt': 'a' } });
  const end = held(done);
  for (const name of NAMES) await team.assign(name, [write(`${name}.txt`, name), end.step]);
  await Promise.all(NAMES.map((name) => team.heard(name, `${name}.txt`)));

  await world.bot.kill();
  await world.processesGone();
  end.open();
  expect(world.model.requests).toHaveLength(6);
  await world.bot.start();
  await world.discord.message('All done: 3 tasks');

  const outcomes = world.discord
    .messages(world.discord.channelId)
    .flatMap(({ content }) => /#\d done/.exec(content) ?? []);
  expect(outcomes.sort()).toEqual(['#1 done', '#2 done', '#3 done']);
  expect(world.discord.threads()).toHaveLength(3);
  for (const name of NAMES) expect(new Set(team.requestsOf(name).map(({ session }) => session)).size).toBe(1);
});

needsSandbox(
  'SIGTERM ends the bot with everything it runs, and the work goes on at the next start',
  async ({ world }) => {
    const team = await stage(world);
    await team.assign('Work long', [silentCommand, done]);
    await team.inSilentCommand('Work long');

    await world.bot.stop();
    expect(world.bot.processes()).toEqual([]);
    await world.bot.start();
    await team.outcome(1);
  },
);

needsSandbox('a member that is killed leaves no process and resumes, three times at most', async ({ world }) => {
  const team = await stage(world);
  await team.assign('Be unlucky', [...Array(5).fill(silentCommand)]);
  const thread = await team.thread(1);

  for (const kill of [1, 2, 3, 4]) {
    await team.inSilentCommand('Be unlucky');
    process.kill(
      world.bot.claudes().find(({ parentPid }) => parentPid === world.bot.pid)?.pid ?? expect.unreachable(),
      'SIGKILL',
    );
    if (kill === 4) break;
    await world.discord.until(
      () => world.discord.messages(thread).filter(({ content }) => content.includes('after a crash')).length === kill,
    );
    if (kill === 1) continue;
    await world.processesGone();
    await world.discord.message(/ann.*idle/);
    await world.advance(20_000);
  }
  await team.card('Retry', 'keeps crashing');
  await world.processesGone();
  expect(world.discord.notifications()).toHaveLength(1);
});

test('a member whose conversation is lost starts again from its brief, with what the user said, and notifies nobody', async ({
  world,
}) => {
  const team = await stage(world);
  const next = held(tool('mcp__team__board'));
  await team.assign('Remember', [next.step, tool('mcp__team__board'), held(done).step]);
  await team.heard('Remember', '');
  await team.me.command('say', { member: 'ann', text: 'Use tabs' });
  next.open();
  await world.model.request(({ turn }) => turn === 2);

  await world.bot.stop();
  rmSync(join(world.paths.home, '.claude'), { recursive: true });
  team.script('Remember', [done]);
  await world.bot.start();
  await team.outcome(1);

  expect(team.requestsOf('Remember').at(-1)).toMatchObject({
    turn: 0,
    firstPrompt: expect.stringContaining('Use tabs'),
  });
  expect(world.discord.notifications()).toHaveLength(1);
});

test('a model that sends nothing for ten minutes is a stall, and the member is resumed', async ({ world }) => {
  const team = await stage(world);
  await team.assign('Hang', [held(done).step]);
  await team.heard('Hang', '');
  team.script('Hang', [done]);

  await world.advance(11 * MINUTE);
  await team.outcome(1);
  expect(world.memberLog('web', 'ann')).toContain('sent nothing for 10 minutes');
});

test('a usage limit gives one notice however many it hits, holds no process, and ends by itself', async ({ world }) => {
  const team = await stage(world);
  world.model.failAll(apiError(429, { retryAfter: 3600 }));
  for (const name of NAMES) await team.assign(name, [done]);
  const notices = () =>
    world.discord.messages().filter(({ content }) => /usage limit.*next try|waited for the model/s.test(content));
  const failures = () =>
    ['ann', 'bob', 'cat'].flatMap((name) => world.memberLog('web', name).match(/model API/g) ?? []).length;
  const backOffBegun = (retries: number) => world.bot.timerSet(MINUTE * 2 ** retries);
  await world.discord.until(() => notices().length > 0);

  for (let quarter = 0; quarter < 3; quarter++) {
    await backOffBegun(quarter);
    await world.processesGone();
    const before = failures();
    await world.advance(HOUR / 4);
    await world.eventually(() => failures() > before);
  }
  await backOffBegun(3);
  await world.processesGone();
  world.model.failAll();
  await world.advance(HOUR / 4);
  await world.discord.message('All done: 3 tasks');
  expect(notices().map(({ silent }) => silent)).toEqual([true]);
});

test('a conversation that the API keeps refusing is started afresh on the second retry', async ({ world }) => {
  const team = await stage(world);
  await team.assign('Recover', [({ session }) => (session === world.model.requests[0].session ? apiError(400) : done)]);
  const once = await team.card('Retry');
  await team.me.tap(once, 'Retry');
  await team.me.tap(
    await world.discord.message(({ id, buttons }) => id !== once.id && buttons.includes('Retry')),
    'Retry',
  );

  await team.outcome(1);
  expect(team.requestsOf('Recover').at(-1)?.session).not.toBe(world.model.requests[0].session);
});

test('with no credentials, a plan and a word to the lead each name the fix', async ({ setUp }) => {
  const world = await setUp({ env: { ANTHROPIC_API_KEY: undefined } });
  const team = await stage(world);
  await team.me.command('plan', { goal: 'Build a shop' });
  await team.me.command('say', { text: 'Hello' });

  await team.card('Retry', /ANTHROPIC.*restart the bot/);
  await world.discord.message(/could not answer[\s\S]*ANTHROPIC.*restart the bot/);
  expect(world.discord.transcript()).not.toContain('/login');
});

test('an outage gives one notice and ends by itself', async ({ world }) => {
  const team = await stage(world);
  world.model.failAll(apiError(529));
  await team.assign('Persist', [done]);
  await world.discord.message(/unreachable.*next try/s);
  world.model.failAll();
  await world.advance(MINUTE + 1);
  await team.outcome(1);
});

test.for([
  ['credentials', apiError(401)],
  ['credit', apiError(400, { message: 'Your credit balance is too low to access the Anthropic API.' })],
] as const)('a lack of %s gives one notice at once, and Retry carries on', async ([cause, failure], { world }) => {
  const team = await stage(world);
  world.model.failAll(failure);
  for (const name of NAMES) await team.assign(name, [done]);
  await team.card('Retry', cause);
  await world.processesGone();
  expect(world.discord.notifications()).toHaveLength(1);

  world.model.failAll();
  await team.tap('Retry');
  await world.discord.message('All done: 3 tasks');
});

test('with a full disk nothing is acknowledged that was not stored, and work goes on once there is room', async ({
  setUp,
  skip,
}) => {
  const world = await setUp({ start: false });
  const { data } = world.paths;
  const mounted = await execa('mount', ['-t', 'tmpfs', '-o', 'size=8m,mode=700', 'tmpfs', data], { reject: false });
  skip(mounted.failed, 'needs the right to mount a small file system');
  try {
    await world.bot.start();
    const team = await stage(world);
    await world.discord.message('web');
    await execa('dd', ['if=/dev/zero', `of=${data}/ballast`], { reject: false });

    expect((await team.assign('Be refused', [done])).content).toMatch(/disk/);
    rmSync(join(data, 'ballast'));
    await team.assign('Be stored', [done]);
    await world.bot.restart();
    expect((await team.outcome(1)).content).toContain('Be stored');
    expect(team.requestsOf('Be refused')).toEqual([]);
  } finally {
    await execa('umount', ['--lazy', data]);
  }
});
