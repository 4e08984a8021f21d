import { expect } from 'vitest';
import { pausedTeam, taskCard } from '../discord/fixtures.ts';
import { test } from '../rig/setup.ts';

test.concurrent('a wrong token stops the bot, naming the fix', async ({ setUp }) => {
  const { bot } = await setUp({ start: false, env: { DISCORD_TOKEN: 'not-the-right-token' } });
  await expect(bot.start()).rejects.toThrow(/rejected the token.*Reset Token/);
});

test.concurrent('an unreachable Discord is tried again, and then named with the fix', async ({ setUp }) => {
  const { bot, discord } = await setUp({ start: false });
  discord.goDown();
  await expect(bot.start()).rejects.toThrow(/Discord is unreachable.*HTTPS_PROXY/);
});

test.concurrent('the bot comes back from an outage, and hears what was written meanwhile', async ({ world }) => {
  const { discord } = world;
  await pausedTeam(world);
  const { channelId } = await taskCard(world, 'Fix the login');
  discord.goDown();
  const missed = discord.owner.write(channelId, 'use cookies');
  // Long enough for the first attempts to reconnect to fail, which costs the bot its session.
  await discord.changes.within(1500, () => discord.connected());
  discord.comeUp();
  await discord.message(({ replyTo }) => replyTo === missed.id);
});
