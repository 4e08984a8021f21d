import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { DIST } from '../rig/bot-process.ts';
import { test } from '../rig/setup.ts';
import { ask, stage } from '../scenarios/stage.ts';

test('status and logs show the work, to people and to scripts', async ({ world }) => {
  const { cli, env, paths } = world;
  const team = await stage(world, { members: 'Ann, 小明' });
  const args = [join(DIST, 'src/cli/main.js'), 'logs', 'WEB', 'ann', '-f'];
  const follower = execa(process.execPath, args, { cwd: paths.run, env, extendEnv: false, reject: false });
  await once(follower.stdout, 'data');
  follower.stdout.on('data', (lines) => String(lines).includes('Pick a colour') && follower.kill());
  await team.assign('Pick a colour', [ask('Red or blue?', ['Red', 'Blue'])]);
  await team.card('Red');

  const [shown, json, logs] = await Promise.all([cli(['status']), cli(['status', '--json']), cli(['logs', 'web'])]);
  expect(shown.stdout).toMatch(
    /#1 Pick a colour · Ann · waiting for a decision\n {2}小明 · idle\n.*in Discord:\n +#1 · asks · Red or blue/,
  );
  expect(JSON.parse(json.stdout).teams).toMatchObject([
    { name: 'web', members: [{ name: 'Ann', task: 1 }, { name: '小明' }], decisions: [{ kind: 'question', task: 1 }] },
  ]);
  expect(logs.stdout).toMatch(/Ann\.log.*Pick a colour.*小明\.log.*standing by/s);
  expect((await follower).stdout).toMatch(/standing by.*Pick a colour/s);
});

test('notify posts once, with a copy of its file, even if the bot is killed first', async ({ world }) => {
  const { bot, cli, discord, paths } = world;
  await stage(world);
  writeFileSync(join(paths.run, 'loss.txt'), '0.02');
  discord.goDown();
  const sent = await cli(['notify', 'Training is done', '--file', 'loss.txt']);
  expect([sent.exitCode, sent.all]).toEqual([0, '']);
  rmSync(join(paths.run, 'loss.txt'));

  await bot.kill();
  expect((await cli(['status'])).stderr).toContain('No bot is running');
  discord.comeUp();
  await bot.start();
  const post = await discord.message('Training is done');
  expect(post.files.map(({ name, data }) => [name, String(data)])).toEqual([['loss.txt', '0.02']]);
  expect(discord.notifications()).toHaveLength(1);
});

test('a refusal names the fix and leaves nothing behind, however long the data path is', async ({ setUp }) => {
  const { bot, cli, discord, env, paths } = await setUp({ start: false });
  env.TEAMLEAD_DATA = join(paths.data, 'long'.repeat(40));
  await bot.start();
  for (const name of ['web', 'docs']) await discord.owner.command('create', { name, members: 'ann' });

  const refusals = await Promise.all([
    cli(['notify', 'Hello']),
    cli(['notify', ' ', '--team', 'web', '--file', '.env']),
    cli(['notify', 'Hello', '--file', 'missing.png']),
    cli(['logs', 'web', 'bob'], { env: { LANG: 'zh_CN.UTF-8' } }),
  ]);
  expect(refusals.map(({ exitCode }) => exitCode)).toEqual([1, 1, 1, 1]);
  expect(refusals.map(({ stderr }) => stderr)).toEqual([
    expect.stringContaining('--team with one of: web, docs'),
    expect.stringContaining('no text'),
    expect.stringContaining('missing.png is not a file'),
    expect.stringMatching(/成员.*ann/),
  ]);
  expect(readdirSync(join(env.TEAMLEAD_DATA, 'uploads'))).toEqual([]);
});

test('status loads neither discord.js nor the database', async ({ setUp }) => {
  const { cli } = await setUp({ start: false });
  const { stderr } = await cli(['status'], { env: { NODE_DEBUG: 'esm' } });
  const loaded = [...new Set(stderr.match(/file:\/\/\S+\.m?js/g))]
    .map((url) => readFileSync(new URL(url), 'utf8'))
    .join();
  expect(loaded).toContain('node_modules/commander');
  expect(loaded + stderr).not.toMatch(/node_modules\/(discord\.js|libsql|@anthropic-ai)/);
});
