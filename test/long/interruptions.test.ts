// The narrow moments between two writes, which `npm run chaos` hits only by chance.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test, tool, type World } from '../rig/setup.ts';
import { done, held, stage } from '../scenarios/stage.ts';

const board = tool('mcp__team__board');

function transcriptIn({ paths }: World): string {
  const folder = join(paths.home, '.claude/projects');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return join(folder, files.find((file) => file.endsWith('.jsonl')) ?? expect.unreachable());
}

test.for([
  ['the conversation has it and the store does not know', [], false],
  ['the store calls it read and the conversation has lost it', [board], true],
] as const)('a message is heard once if, at a kill, %s', async ([, afterwards, isCut], { world }) => {
  const team = await stage(world);
  const next = held(board);
  await team.assign('Listen', [next.step, ...afterwards, held(done).step]);
  await team.heard('Listen', '');
  await team.me.command('say', { member: 'ann', text: 'Use tabs' });
  next.open();
  await world.model.request(({ turn }) => turn === 1 + afterwards.length);

  await world.bot.stop();
  const entries = readFileSync(transcriptIn(world), 'utf8').split('\n');
  const told = entries.findLastIndex((entry) => entry.includes('Use tabs') && entry.includes('"attachment"'));
  expect(told).toBeGreaterThan(0);
  if (isCut) writeFileSync(transcriptIn(world), `${entries.slice(0, told).join('\n')}\n`);
  team.script('Listen', Array(4).fill(done));
  await world.bot.start();
  await team.outcome(1);

  expect(
    team
      .requestsOf('Listen')
      .at(-1)
      ?.text.match(/Use tabs/g),
  ).toHaveLength(1);
});

test('a message in a thread that the bot does not yet know it has opened reaches the task', async ({ world }) => {
  const team = await stage(world);
  const repair = world.discord.fail(/^POST \S+threads/, { afterStoring: true, times: 100 });
  await team.assign('Listen', [done, done, done]);
  const thread = await team.thread(1);

  await world.bot.kill();
  team.me.write(thread, 'Use tabs');
  await world.bot.start();
  await team.heard('Listen', 'Use tabs');
  repair();
  await world.discord.message('#1 done', { channel: thread });
  expect(world.discord.threads()).toHaveLength(1);
});

test("start-up removes the desks of merges, plans and the lead, and never a task's", async ({ setUp }) => {
  const world = await setUp({ start: false });
  const work = join(world.paths.data, 'work');
  for (const desk of ['g7', 'l12', 't1-3', 't1-3-base', 't1-3-digest']) {
    mkdirSync(join(work, desk, 'workspace'), { recursive: true });
  }
  await world.bot.start();
  expect(readdirSync(work)).toEqual(['t1-3']);
});
