import { expect } from 'vitest';
import { EXIT } from '../../src/app/lifetime.ts';
import { pausedTeam, taskCard } from '../discord/fixtures.ts';
import { report, type Step, test, tool } from '../rig/setup.ts';
import { done, held, MINUTE, stage } from '../scenarios/stage.ts';

test('an interaction delivered twice is applied once, and a reset token stops the bot, naming the fix', async ({
  world,
}) => {
  const { discord, bot } = world;
  await pausedTeam(world);
  await taskCard(world, 'Fix the login');
  discord.repeatInteraction();
  await taskCard(world, 'Write the docs');
  expect(discord.threads().map(({ name }) => name)).toEqual(['#1 Fix the login', '#2 Write the docs']);

  discord.resetToken();
  await bot.logged('the bot exited');
  expect(bot.log).toMatch(/^Discord rejected the token.*Reset Token.*DISCORD_TOKEN/m);
  expect(bot.exit).toBe(EXIT.misconfigured);
});

test('a decision that Discord takes nowhere comes once, ten minutes later, and a file in its Reply form reaches the member', async ({
  world,
}) => {
  const { discord, bot } = world;
  const team = await stage(world);
  const isDecision = ({ buttons }: { buttons: string[] }) => buttons.includes('Retry');
  const readUpload: Step = (request) => tool('Read', { file_path: /\S+\/prices\.csv/.exec(request.text)?.[0] });
  const relent = discord.fail(/^POST .*"Retry"/, { status: 403, code: 50_013, times: Number.POSITIVE_INFINITY });
  await team.assign('Update the prices', [report('blocked', 'I need the list.'), readUpload, held(done).step]);
  await bot.logged('Discord takes a post nowhere');
  relent();

  // Minute by minute, since the job's own back-off begins only when its wait ends.
  for (let minutes = 0; minutes < 9; minutes++) await world.advance(MINUTE);
  // The board's edit waits behind any new post in its channel.
  await team.me.command('pause');
  await discord.message('Paused');
  expect(discord.messages().filter(isDecision)).toEqual([]);
  await team.me.command('resume');
  await world.advance(MINUTE);
  const decision = await team.card('Retry', 'I need the list.');
  expect(decision.notifies).toBe(true);

  await world.advance(10 * MINUTE);
  const { modal } = await team.me.tap(decision, 'Reply');
  await team.me.submit(modal, 'Here it is', [{ name: 'prices.csv', data: 'teapot,12' }]);
  const request = await team.heard('Update the prices', 'teapot,12');
  expect(request.text).toContain('Here it is');
  expect(discord.notifications().map(({ id }) => id)).toEqual([decision.id]);
});
