import { expect, onTestFinished, test } from 'vitest';
import { inspectApplication, inspectServers } from '../../src/discord/connection/application.ts';
import { describeError } from '../../src/language/wording.ts';
import { type Discord, type DiscordOptions, startDiscord } from '../rig/discord/index.ts';

async function discordWith(options: DiscordOptions = {}): Promise<Discord> {
  const discord = await startDiscord(options);
  onTestFinished(() => discord.close());
  return discord;
}

test("an application's owner is the head of its team, and its invite asks for what the bot needs", async () => {
  const discord = await discordWith({ teamOwned: true, messageContent: false });
  expect(await inspectApplication(discord)).toMatchObject({
    ownerId: discord.owner.id,
    messageContent: false,
    hasInteractionsEndpoint: false,
    inviteLink: expect.stringContaining('permissions=309237763072'),
  });
});

test("a channel's missing permissions are named as Discord's settings name them", async () => {
  const discord = await discordWith();
  discord.deny(discord.addChannel('locked'), ['CreatePublicThreads']);
  const channels = [
    { name: 'general', missing: [] },
    { name: 'locked', missing: ['Create Public Threads'] },
  ];
  expect(await inspectServers(discord)).toEqual([{ name: 'Workshop', channels }]);
});

test('a wrong token and an unreachable Discord each name their fix', async () => {
  const discord = await discordWith();
  expect(await inspectApplication({ ...discord, token: 'wrong' }).catch((error) => describeError(error, 'en'))).toMatch(
    /Reset Token.*DISCORD_TOKEN/,
  );
  discord.goDown();
  expect(await inspectApplication(discord).catch((error) => describeError(error, 'en'))).toMatch(
    /unreachable.*HTTPS_PROXY/,
  );
});
