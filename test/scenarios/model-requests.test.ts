import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { writeFiles } from '../rig/project.ts';
import { report, test, text } from '../rig/setup.ts';
import { done, held, MINUTE, stage } from './stage.ts';

test("the bot's model, a team's and the lead's each reach the request, and summaries default to a small one", async ({
  setUp,
}) => {
  const world = await setUp({ env: { TEAMLEAD_MODEL: 'model-of-the-bot' } });
  const team = await stage(world);
  async function modelsFor(task: string) {
    await team.assign(task, [done]);
    const summary = await world.model.request(({ role, text }) => role === 'lead' && text.includes(task));
    expect(summary.body.output_config?.effort).toBe('low');
    return { member: (await team.heard(task, '')).body.model, summary: summary.body.model };
  }
  expect(await modelsFor('Sweep up')).toEqual({
    member: 'model-of-the-bot',
    summary: expect.stringContaining('haiku'),
  });

  await team.me.command('settings', { model: 'model-of-the-team' });
  world.env.TEAMLEAD_LEAD_MODEL = 'model-of-the-lead';
  await team.outcome(1);
  await world.bot.restart();
  expect(await modelsFor('Dust off')).toEqual({ member: 'model-of-the-team', summary: 'model-of-the-lead' });
  await team.me.command('say', { text: 'How goes it?' });
  expect((await world.model.request('How goes it?')).body.model).toBe('model-of-the-lead');
});

test("an inherited server's tool is offered from the first request, and a digest with no news posts nothing", async ({
  setUp,
}) => {
  const world = await setUp({ env: { TEAMLEAD_INHERIT: 'mcp' } });
  const { discord, model, paths } = world;
  const notes = { command: process.execPath, args: [join(import.meta.dirname, '../rig/owner-mcp-server.mjs')] };
  writeFiles(paths.home, { '.claude.json': JSON.stringify({ mcpServers: { notes } }) });
  const team = await stage(world);
  const note = held(report('progress', 'Still at it'));
  const digest = held(text('NO NEWS'));
  model.lead('Still at it', [digest.step]);
  await team.assign('Plod on', [note.step, held(done).step]);
  const offered = (await team.heard('Plod on', '')).body.tools?.find(({ name }) => name === 'mcp__notes__where');
  expect(offered).toHaveProperty('input_schema');
  expect(offered).not.toHaveProperty('defer_loading', true);

  // In two moves, since ten minutes without a word from the model are a stall.
  await world.advance(6 * MINUTE);
  note.open();
  await team.heard('Plod on', 'Noted.');
  await world.advance(5 * MINUTE);
  await model.request(({ system }) => system.includes('NO NEWS'));
  // The lead's desk is cleared only after its answer has been stored.
  const desk = await world.eventually(() =>
    readdirSync(join(paths.data, 'work')).find((name) => name.endsWith('-digest')),
  );
  digest.open();
  await world.eventually(() => !existsSync(join(paths.data, 'work', desk)));

  // An edit waits behind any new post in its thread.
  await team.me.command('cancel', { task: '1' });
  await discord.message('#1 cancelled', { channel: await team.thread(1) });
  expect(discord.messages().filter(({ text }) => /So far|NO NEWS/.test(text))).toEqual([]);
});
