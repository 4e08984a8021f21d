import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { expect } from 'vitest';
import { pausedTeam, taskCard } from '../discord/fixtures.ts';
import { test, tool } from '../rig/setup.ts';

test('what is written while the bot is down is handled once, in order', async ({ world }) => {
  const { discord, bot } = world;
  const { owner } = discord;
  owner.write(discord.channelId, 'older than the team', { mention: true });
  await discord.message('This channel has no team');
  await pausedTeam(world);
  const thread = (await taskCard(world, 'Fix the login')).channelId;
  const acknowledged = ({ id }: { id: string }): Promise<unknown> => discord.message(({ replyTo }) => replyTo === id);
  await acknowledged(owner.write(thread, 'note 1'));

  await bot.kill();
  owner.write(thread, 'note 2', { files: [{ name: '../屏幕 截图.png', data: 'pixels' }] });
  for (let chatter = 0; chatter < 120; chatter++) discord.user().write(thread, 'chatter');
  owner.write(thread, 'note 3');
  await bot.start();
  await acknowledged(owner.write(thread, 'note 4'));
  await bot.restart();
  await acknowledged(owner.write(thread, 'note 5'));

  const { content } = await owner.command('logs', { member: 'felix' });
  expect(content.match(/note \d/g)).toEqual(['note 1', 'note 2', 'note 3', 'note 4', 'note 5']);
  const kept = readdirSync(world.paths.data, { recursive: true, encoding: 'utf8' }).map((path) => basename(path));
  expect(kept.filter((name) => name.endsWith('.png'))).toEqual(['__屏幕_截图.png']);
  expect(discord.notifications()).toEqual([]);
  expect(world.model.requests).toEqual([]);
});

test('without Message Content, a message gets a hint and a mention reaches the lead', async ({ setUp }) => {
  const world = await setUp({ discord: { messageContent: false } });
  const { discord, model } = world;
  const { owner } = discord;
  await pausedTeam(world);
  owner.write((await taskCard(world, 'Fix the login')).channelId, 'unreadable');
  expect(await discord.message(/cannot read.*Tap Reply/)).toMatchObject({ silent: true });

  const remember = Array.from({ length: 12 }, (_, index) => `rule ${index + 1}.`);
  model.lead('keep these rules', [tool('mcp__lead__answer', { text: 'Noted.', remember })]);
  owner.write(discord.channelId, 'keep these rules', { mention: true });
  await discord.message('Noted.');

  const lastPage = await owner.tap(await owner.command('settings'), 'Next');
  expect(lastPage.content).toMatch(/rule 11\..*rule 12\..*Page 2 of 2/s);
  const remaining = await owner.select(lastPage, '12. 📌 rule 12.');
  expect(remaining.content).toContain('rule 11.');
  expect(remaining.content).not.toContain('rule 12.');
});
