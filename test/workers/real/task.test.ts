import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { bash, report, review, tool, write } from '../../rig/setup.ts';
import { background, done, held, outside, send, silentCommand, stage } from '../../scenarios/stage.ts';
import { statusOf, test } from './setup.ts';

test('a task runs whole on a worker that cannot see the bot, and is merged as ever', async ({ cluster }) => {
  const { world, valkey } = cluster;
  const { discord, model } = world;
  const key = randomBytes(12).toString('hex');
  const gpu = await cluster.addWorker('gpu', { env: { SHOP_KEY: key } });
  const dataSet = join(gpu.paths.home, 'data-set');
  mkdirSync(dataSet);
  writeFileSync(join(dataSet, 'rows'), 'only on gpu');
  // Several chunks in each direction, which do not compress.
  const weights = randomBytes(1_200_000);
  const team = await stage(world, {
    files: { weights },
    members: 'ann, bob, chris: reviewer',
    check: 'test -e weights',
  });
  await team.me.command('settings', { env: 'SHOP_KEY', read: dataSet });
  model.reviewer('<request>', [review('accept')]);
  const afterSay = held(tool('mcp__team__board'));
  await team.assign(
    'Train',
    [
      report('progress', 'Warming up.'),
      afterSay.step,
      send('bob', 'The port is 81'),
      bash(`echo "key $SHOP_KEY"; cat ${dataSet}/rows`),
      outside(`ls -A ${world.paths.root} | wc -l; env`),
      background('sleep 0.5; touch ../tmp/trained'),
      tool('mcp__team__wait', { command: 'test -e ../tmp/trained', every_seconds: 1, timeout_minutes: 5 }),
      [write('a.txt', 'a'), bash('rev weights > tuned; cat weights >> tuned; head -c 1200000 /dev/urandom > noise')],
      report('done', 'Train the model.'),
    ],
    { member: 'ann', machine: 'GPU' },
  );

  await model.request(({ turn }) => turn === 1);
  expect((await team.me.command('status')).content).toMatch(/gpu · 1 of 8 slots · heard/);
  expect((await world.cli(['status'])).stdout).toMatch(/^gpu · 1 of 8 slots · heard /m);
  await team.me.command('say', { member: 'ann', text: 'Use the small set' });
  afterSay.open();
  await team.tap('Approve', /ann.* on gpu/);
  expect((await team.outcome(1)).content).toContain('accepted by chris');

  const { text } = await team.heard('Train', 'a.txt');
  for (const words of ['Use the small set', 'ann: on #1', 'next brief', `key ${key}`, 'only on gpu', 'PATH='])
    expect(text).toContain(words);
  for (const secret of [valkey.password, discord.token]) expect(text).not.toContain(secret);
  expect(text).toMatch(/\b0(\n|\\n)\w+=/);
  expect(world.memberLog('web', 'ann')).toMatch(/report \(progress\): Warming up.*result: key \[masked]/s);
  expect(world.memberLog('web', 'chris')).toContain('verdict (accept)');

  await team.tap('Merge');
  await discord.message('Merged into main');
  expect(readFileSync(join(team.project.path, 'tuned')).subarray(-weights.length).equals(weights)).toBe(true);
  expect(readFileSync(join(team.project.path, 'noise'))).toHaveLength(1_200_000);
  const isEmpty = (folder: string) => readdirSync(folder).length === 0;
  const folders = ['worker/work', 'worker/parcels'].map((name) => join(gpu.paths.data, name));
  await world.eventually(() => [...folders, join(world.paths.data, 'parcels')].every(isEmpty));
  await world.eventually(async () => (await valkey.packets()).length === 0);
  for (const log of [world.bot.log, gpu.worker.log]) expect(log).not.toContain(valkey.password);
});

test('a cancel stops a worker within five seconds and saves its work, and a budget stops it too', async ({
  cluster,
}) => {
  const { world } = cluster;
  const { worker, paths } = await cluster.addWorker('gpu');
  const team = await stage(world, { files: { 'README.md': '' } });
  await team.assign('Hang', [write('draft.txt', 'half'), background('sleep 600'), silentCommand]);
  await world.eventually(() => worker.processes().some(({ command }) => command === 'sleep 0.05'));
  const cancelledAt = performance.now();
  await team.me.command('cancel', { task: '1' });
  await world.eventually(() => !worker.processes().some(({ program }) => ['claude', 'sleep'].includes(program)));
  expect(performance.now() - cancelledAt).toBeLessThan(5000);
  await world.discord.message('team/web/1', { channel: await team.thread(1) });
  expect(team.project.git('show', 'team/web/1:draft.txt')).toBe('half');

  const firstFolder = join(await team.workspaceOf('Hang'), '..');
  expect(firstFolder.startsWith(paths.data) && !existsSync(firstFolder)).toBe(true);
  await team.me.command('settings', { budget: 1 });
  const costly = { ...tool('mcp__team__board'), usage: { output: 50_000 } };
  await team.assign('Spend', [...Array(20).fill(costly), done]);
  await team.card('Raise budget');
  await world.eventually(() => worker.claudes().length === 0);
  expect(team.requestsOf('Spend').length).toBeLessThan(5);
  expect((await statusOf(cluster)).teams[0]).toMatchObject({ state: 'over-budget' });
});
