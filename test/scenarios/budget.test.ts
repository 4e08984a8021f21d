import { expect } from 'vitest';
import { test, tool } from '../rig/setup.ts';
import { done, HOUR, held, stage } from './stage.ts';

/** Its price depends on the model, so budgets here are set from what one such response is seen to cost. */
const costly = { ...tool('mcp__team__board'), usage: { output: 50_000 } };

async function spentToday(world: Parameters<typeof stage>[0]) {
  const { content } = await world.discord.owner.command('status');
  return Number(/\$([\d.]+) of/.exec(content)?.[1]);
}

test('spend is metered at each response and kept across kill -9, and the team stays paused at its budget', async ({
  world,
}) => {
  const team = await stage(world);
  const second = held(costly);
  await team.assign('Spend', [costly, second.step, ...Array(20).fill(costly), done]);
  await world.model.request(({ turn }) => turn === 1);
  await world.advance(6000);
  await world.discord.message(/\$[1-9]\S* of/);
  const price = await spentToday(world);

  await team.me.command('settings', { budget: 3.5 * price });
  await world.bot.restart();
  expect(await spentToday(world)).toBe(price);
  second.open();
  const card = await team.card('Raise budget');
  await world.processesGone();
  expect(card).toMatchObject({ notifies: true, buttons: ['Raise budget', 'Stop'] });
  expect((await spentToday(world)) / price).toBeGreaterThan(3.9);
  expect((await spentToday(world)) / price).toBeLessThan(5.1);

  const requests = world.model.requests.length;
  expect((await team.me.command('resume')).content).toContain('Raise budget');
  await world.advance(25 * HOUR);
  await world.bot.restart();
  expect(world.model.requests).toHaveLength(requests);

  await team.tap('Resume', 'has been paused since');
  const again = await world.discord.message(({ id, buttons }) => id !== card.id && buttons.includes('Stop'));
  expect((await spentToday(world)) / price).toBeLessThan(5.1);
  await team.me.tap(again, 'Stop');
  await world.discord.message('cancelled', { channel: await team.thread(1) });
});

test("the lead's calls are metered too", async ({ world }) => {
  const team = await stage(world);
  world.model.lead('How is it going', [
    { ...tool('mcp__lead__answer', { text: 'Quietly.' }), usage: { output: 50_000 } },
  ]);
  await team.me.command('say', { text: 'How is it going?' });
  await world.discord.message('Quietly.');
  await world.processesGone();
  expect(await spentToday(world)).toBeGreaterThan(0.1);
});
