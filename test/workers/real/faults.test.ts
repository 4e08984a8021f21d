import { join } from 'node:path';
import { expect } from 'vitest';
import { DELAYS } from '../../../src/core/limits.ts';
import { TIMING } from '../../../src/workers/protocol.ts';
import { bash, tool, type World, write } from '../../rig/setup.ts';
import type { Machine } from '../../rig/workers/machine.ts';
import { contentOf, done, held, MINUTE, outside, stage } from '../../scenarios/stage.ts';
import { statusOf, test } from './setup.ts';

const files = { 'README.md': '# Shop\n' };
const board = tool('mcp__team__board');

const outcomesIn = ({ discord }: World) =>
  discord.messages(discord.channelId).filter(({ content }) => /#\d+ done/.test(content));

async function fallSilent({ bot }: World, { name }: Machine) {
  await bot.advance(TIMING.silence);
  await bot.logged(`"worker":"${name}","msg":"a worker is silent"`);
}

test('a worker that is killed and comes back resumes, with its conversation and uncommitted files', async ({
  cluster,
}) => {
  const { world } = cluster;
  const gpu = await cluster.addWorker('gpu');
  const team = await stage(world, { files });
  const next = held(bash('cat draft.txt'));
  await team.assign('Write', [write('draft.txt', 'not committed'), next.step, done]);
  await world.model.request(({ turn }) => turn === 1);

  await gpu.worker.restart();
  await world.eventually(() => team.requestsOf('Write').length === 3);
  next.open();
  await team.outcome(1);
  expect(team.resultsOf('Write').at(-1)).toContain('not committed');
  expect(new Set(team.requestsOf('Write').map(({ session }) => session)).size).toBe(1);

  // One that is stopped says so, and is not waited for.
  process.kill(gpu.pid() ?? Number.NaN, 'SIGTERM');
  await world.bot.logged('a worker is silent');
  await gpu.worker.logged('exited: 0');
});

test('when a worker never comes back, a task goes on elsewhere from its saved work, and a tied one asks', async ({
  cluster,
}) => {
  const { world } = cluster;
  const gpu = await cluster.addWorker('gpu');
  const team = await stage(world, { files });
  const never = held(done).step;
  await team.assign('Roam', [write('draft.txt', 'saved in time'), never]);
  await team.assign('Stay', [never], { machine: 'gpu' });
  await Promise.all([team.heard('Roam', 'saved in time'), team.workspaceOf('Stay')]);
  const isSaved = () => team.project.git('log', '--all', '--format=%H', '--', 'draft.txt');
  await gpu.passTime(MINUTE);
  await world.eventually(isSaved);

  await gpu.worker.kill();
  await fallSilent(world, gpu);
  await world.advance(DELAYS.machineLost);
  await team.card('Run elsewhere', 'gpu does not answer');
  team.script('Roam', [bash('cat draft.txt'), done]);
  const mac = await cluster.addWorker('mac');
  await team.outcome(1);
  expect(team.requestsOf('Roam').at(-1)).toMatchObject({
    cwd: expect.stringContaining(mac.paths.data),
    lastResult: expect.stringContaining('saved in time'),
  });
  expect(team.requestsOf('Stay')).toHaveLength(1);
  await world.eventually(async () => (await cluster.valkey.packets()).length === 0);
});

test('a task that is taken while its worker is away says so, and is saved when that returns', async ({ cluster }) => {
  const { world } = cluster;
  const gpu = await cluster.addWorker('gpu');
  const team = await stage(world, { files });
  await team.assign('Write', [write('draft.txt', 'only on gpu'), held(done).step]);
  await world.model.request(({ turn }) => turn === 1);
  await gpu.worker.kill();
  await fallSilent(world, gpu);

  expect((await world.cli(['take', 'web', '1'])).stdout).toContain('gpu does not answer');
  await world.advance(DELAYS.machineLost);
  await world.discord.message('gpu is gone');
  await gpu.worker.start();
  await world.discord.message(/saved on `team\/web\/1`/);
  expect(team.project.git('show', 'team/web/1:draft.txt')).toBe('only on gpu');
});

test('in a split the worker stops first; once it heals its spend counts, and nothing happens twice', async ({
  cluster,
}) => {
  const { world } = cluster;
  const gpu = await cluster.addWorker('gpu');
  const team = await stage(world, { files });
  const counter = join(gpu.paths.home, 'counter');
  const costly = held({ ...done, usage: { output: 50_000 } });
  await team.assign('Finish', [write('a.txt', 'a'), costly.step]);
  await team.assign('Deploy', [outside(`echo once >> ${counter}; sleep 600`), done]);
  await team.tap('Approve');
  await Promise.all([team.heard('Finish', 'a.txt'), world.eventually(() => contentOf(counter))]);

  gpu.network.cut();
  await Promise.all([gpu.network.sees((sent) => sent.includes('"type":"spent"')), costly.open()]);
  await gpu.worker.advance(TIMING.lease);
  await world.eventually(() => !gpu.worker.processes().some(({ program }) => ['claude', 'sleep'].includes(program)));
  expect(world.bot.log).not.toContain('a worker is silent');
  await fallSilent(world, gpu);
  await world.discord.message('cut off');

  team.script('Finish', Array(5).fill(done));
  gpu.network.heal();
  await Promise.all([team.outcome(1), team.outcome(2)]);
  expect(outcomesIn(world)).toHaveLength(2);
  expect(contentOf(counter)).toBe('once\n');
  const { spentUsd } = (await statusOf(cluster)).teams[0];
  expect(spentUsd).toBeGreaterThan(0.7);
  expect(spentUsd).toBeLessThan(1.5);
});

test('nothing accepted is lost when Valkey restarts empty, or the bot restarts', async ({ cluster }) => {
  const { world, valkey } = cluster;
  const gpu = await cluster.addWorker('gpu');
  const team = await stage(world, { files });
  const [first, second] = [held(board), held(board)];
  await team.assign('Build', [write('a.txt', 'a'), first.step, board, second.step, done], { member: 'ann' });
  await team.heard('Build', 'a.txt');

  // The message waits in Valkey, and is lost with it.
  gpu.network.cut();
  await team.me.command('say', { member: 'ann', text: 'First note' });
  await world.eventually(async () => (await valkey.packets()).length > 0);
  await valkey.restart();
  gpu.network.heal();
  first.open();
  await world.model.request(({ turn }) => turn === 3);

  await team.me.command('say', { member: 'ann', text: 'Second note' });
  await gpu.joinsAfter(() => world.bot.restart());
  second.open();
  await team.outcome(1);
  expect(
    team
      .requestsOf('Build')
      .at(-1)
      ?.text.match(/\w+ note\b/g),
  ).toEqual(['First note', 'Second note']);
  expect(team.project.git('show', 'team/web/1:a.txt')).toBe('a');
  expect(outcomesIn(world)).toHaveLength(1);
});
