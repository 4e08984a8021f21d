import { expect } from 'vitest';
import { HOUR, MINUTE } from '../../src/core/limits.ts';
import { hurry, pausedTeam, taskCard } from '../discord/fixtures.ts';
import type { MessageView } from '../rig/discord/index.ts';
import { report, test, type World } from '../rig/setup.ts';

const OPENER = /^POST \S+\/messages .*🧵/;

function saying({ discord }: World, words: string): MessageView[] {
  return discord.messages().filter(({ text }) => text.includes(words));
}

test.concurrent('outcomes from an outage and a restart are each posted once, in order', async ({ setUp }) => {
  const world = await setUp({ env: { TEAMLEAD_MAX_RUNNING: '1' } });
  const { discord, model, bot } = world;
  const numbers = Array.from({ length: 12 }, (_, index) => index + 1);
  const outage = Promise.withResolvers();
  model.member('Chore', [() => outage.promise.then(() => report('done', 'Swept'))]);
  await discord.owner.command('create', { name: 'web', members: 'felix' });
  for (const number of numbers) await discord.owner.command('assign', { task: `Chore ${number}` });
  discord.goDown();
  outage.resolve();
  await model.request(({ role, text }) => role === 'lead' && text.includes('Chore 12'), { timeoutMs: 90_000 });

  await bot.kill();
  discord.comeUp();
  await bot.start();
  await discord.message('All done');
  const posted = discord.messages(discord.channelId).flatMap(({ text }) => /#(\d+) done/.exec(text)?.[1] ?? []);
  expect(posted.map(Number)).toEqual(numbers);
}, 120_000);

test.concurrent('a post that Discord stored but failed is found again, after its nonce has lapsed', async ({
  world,
}) => {
  const { discord, bot } = world;
  await pausedTeam(world);
  await taskCard(world, 'Fix the login');

  // The card changes before the bot can look for it.
  const lookups = discord.fail(/^GET \S+\/messages$/, { times: Number.POSITIVE_INFINITY });
  const sends = discord.fail(/^POST .*#2 queued/, { afterStoring: true, times: Number.POSITIVE_INFINITY });
  const second = await taskCard(world, 'Write the docs');
  await discord.owner.command('cancel', { task: '2' });
  const openers = discord.fail(OPENER, { afterStoring: true, times: Number.POSITIVE_INFINITY });
  await discord.owner.command('assign', { task: 'Ship it' });
  await discord.message('Ship it');

  await bot.kill();
  for (const callOff of [lookups, sends, openers]) callOff();
  await world.advance(HOUR);
  await bot.start();
  expect(await discord.message('#2 cancelled')).toMatchObject({ id: second.id });
  await discord.message('#3 queued');
  expect(discord.messages(second.channelId)).toHaveLength(1);
  expect(saying(world, '🧵')).toHaveLength(3);
  expect(discord.threads()).toHaveLength(3);
});

test.concurrent('updates arrive though threads are archived, locked or deleted, and cards deleted', async ({
  world,
}) => {
  const { discord } = world;
  const board = await pausedTeam(world);
  const cancel = async (task: number): Promise<MessageView> => {
    await discord.owner.command('cancel', { task: String(task) });
    return discord.message(`#${task} cancelled`);
  };

  const archived = await taskCard(world, 'Archived');
  discord.archiveThread(archived.channelId);
  expect(await cancel(1)).toMatchObject({ id: archived.id });

  discord.lockThread((await taskCard(world, 'Locked')).channelId);
  expect(await cancel(2)).toMatchObject({ channelId: discord.channelId });
  discord.deleteChannel((await taskCard(world, 'Deleted')).channelId);
  expect(await cancel(3)).toMatchObject({ channelId: discord.channelId });

  discord.deleteMessage(board.id);
  const reposted = await discord.message('👥');
  discord.deleteMessage(reposted.id);
  await discord.message('👥');

  discord.fail(/^POST \S+\/threads/, { afterStoring: true, status: 'reset' });
  const old = await taskCard(world, 'Old');
  expect(old.channelId).not.toBe(discord.channelId);
  await world.advance(2 * HOUR);
  discord.limitOldEdits(0);
  expect((await cancel(4)).id).not.toBe(old.id);
  await discord.until(() => saying(world, '#4 queued').length === 0);

  discord.deny(discord.channelId, ['CreatePublicThreads']);
  expect(await taskCard(world, 'Threadless')).toMatchObject({ channelId: discord.channelId });
  expect(discord.notifications()).toEqual([]);
});

test.concurrent('a stuck or refused post holds up no other channel, and arrives in the end', async ({ world }) => {
  const { discord } = world;
  const { owner } = discord;
  await pausedTeam(world);
  discord.fail(OPENER, { retryAfter: 300 });
  await owner.command('assign', { task: 'Limited' });
  await discord.until(() => discord.rateLimited());
  const annex = discord.addChannel('annex');
  await owner.command('create', { name: 'api' }, { channel: annex });
  await discord.message('api', { channel: annex });
  expect(saying(world, 'Limited')).toEqual([]);
  await world.bot.logged('will be tried again');
  await world.advance(6 * MINUTE);
  await discord.message('#1 queued');

  discord.fail(/^POST .*https:\/\/spam/, { status: 400, code: 240_000, times: Number.POSITIVE_INFINITY });
  await owner.command('assign', { task: 'Read https://spam.test' });
  await discord.message('spam.test', { channel: discord.channelId });

  const heal = discord.fail(/^POST .*Cursed/, { status: 500, times: Number.POSITIVE_INFINITY });
  await owner.command('assign', { task: 'Cursed' });
  await owner.command('assign', { task: 'Innocent' });
  await hurry(world, () => saying(world, 'Innocent').length);
  heal();
  await hurry(world, () => saying(world, 'Cursed').length);

  discord.deleteChannel(annex);
  await owner.command('pause', { team: 'api' });
  const direct = await discord.message(/api.*Paused/s);
  discord.fail(`/channels/${direct.channelId}/`, { status: 403, code: 50_007, times: Number.POSITIVE_INFINITY });
  await owner.command('resume', { team: 'api' });
  await world.bot.logged('gave up on a post');

  discord.dropConnection();
  await discord.until(() => discord.connected());
  await taskCard(world, 'Back again');
  expect(discord.identifies()).toBe(1);
});

test.concurrent('a hundred live cards cause no 429, and a new post overtakes their edits', async ({ setUp }) => {
  const world = await setUp({ discord: { rateLimit: { writes: 5, perMs: 100 } } });
  const { discord } = world;
  await pausedTeam(world);
  const numbers = Array.from({ length: 100 }, (_, index) => index + 1);
  for (const number of numbers) await discord.owner.command('assign', { task: `Chore ${number}` });
  await discord.until(() => saying(world, 'queued**').length === numbers.length);

  await discord.owner.command('delete', { force: true });
  await discord.message('Team web is deleted');
  expect(saying(world, 'cancelled**').length).toBeLessThan(numbers.length);
  expect(discord.rateLimited()).toBe(0);
});
