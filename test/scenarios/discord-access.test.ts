import { expect } from 'vitest';
import { pausedTeam, taskCard } from '../discord/fixtures.ts';
import { test } from '../rig/setup.ts';

const [FRIEND, ROLE] = ['900000000000000001', '900000000000000002'];

test('only the owner and allowed users and roles are heard, and others learn nothing', async ({ setUp }) => {
  const world = await setUp({ discord: { teamOwned: true }, env: { TEAMLEAD_USERS: FRIEND, TEAMLEAD_ROLES: ROLE } });
  const { discord } = world;
  await pausedTeam(world);
  const card = await taskCard(world, 'Fix the login');
  const { modal } = await discord.owner.tap(card, 'Reply');

  const stranger = discord.user();
  const answers = [
    await stranger.command('status'),
    await stranger.command('delete', { force: true }),
    await stranger.tap(card, 'Cancel'),
    await stranger.tap(card, 'Reply'),
    await stranger.submit(modal, 'from a stranger'),
  ];
  for (const answer of answers) {
    expect(answer).toMatchObject({ ephemeral: true, content: 'You are not allowed to use this bot.' });
  }
  expect((await stranger.autocomplete('status', {}, 'team')).choices).toEqual([]);
  stranger.write(card.channelId, 'from a stranger');
  stranger.write(discord.channelId, 'from a stranger', { mention: true });

  expect((await discord.user({ id: FRIEND }).command('status')).content).toContain('Fix the login · queued');
  const colleague = discord.user({ roles: [ROLE] });
  expect((await colleague.command('status')).content).toContain('web');

  // History does not say who has which role.
  await world.bot.stop();
  stranger.write(card.channelId, 'from a stranger');
  const heard = colleague.write(card.channelId, 'from a colleague');
  await world.bot.start();
  await discord.message(({ replyTo }) => replyTo === heard.id);
  expect(discord.messages().filter(({ replyTo }) => replyTo)).toHaveLength(1);
  expect((await discord.owner.command('logs', { member: 'felix' })).content).not.toContain('stranger');
  expect(world.model.requests).toEqual([]);
});

test('a stale, repeated or malformed button or form is explained, and changes nothing', async ({ world }) => {
  const { owner } = world.discord;
  await pausedTeam(world);
  const card = await taskCard(world, 'Fix the login');
  const stale = { ephemeral: true, content: expect.stringContaining('no longer applies') };

  const made = ['nonsense', 'decide:d0:approve', 'merge:o0', 'diff:constructor', 'cancel:__proto__', 'settings:t0:0'];
  for (const customId of made) expect(await owner.tapRaw(card, customId)).toMatchObject(stale);
  for (const customId of ['nonsense', 'reply:p0/1']) expect(await owner.submit(customId, 'hi')).toMatchObject(stale);

  const [first, second] = [await owner.tap(card, 'Reply'), await owner.tap(card, 'Reply')];
  expect(first.modal?.custom_id).not.toBe(second.modal?.custom_id);
  expect((await owner.submit(first.modal, 'use cookies')).content).toMatch(/^Passed to felix on #1.\nIt waits/);
  expect(await owner.submit(first.modal, 'use cookies')).toMatchObject(stale);

  expect((await owner.tap(card, 'Cancel')).content).toBe('#1 is cancelled.');
  expect((await owner.tap(card, 'Cancel')).content).toContain('which is cancelled');
  await owner.command('delete');
  await world.discord.message('Team web is deleted');
  expect((await owner.reply(card, 'hello?')).content).toContain('team was deleted');
});
