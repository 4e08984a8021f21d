import { spawn } from 'node:child_process';
import { on } from 'node:events';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { done, held, stage } from '../scenarios/stage.ts';
import { writeFiles } from './project.ts';
import { needsSandbox, test } from './setup.ts';
import { WorldPool } from './world-pool.ts';

const HOUR = 3_600_000;

const LEAVES_A_STRAY = `
  require('node:child_process').spawn('sleep', ['60'], { stdio: 'ignore' });
  console.log(JSON.stringify({ msg: 'ready' }));
`;

test('a killed bot leaves its strays to be found', async ({ setUp }) => {
  const { bot } = await setUp({ command: [process.execPath, '--eval', LEAVES_A_STRAY] });
  await bot.kill();
  expect(bot.exit).toBe('SIGKILL');
  expect(bot.processes()).toMatchObject([{ command: 'sleep 60' }]);
});

test('a bot that exits at once explains why', async ({ setUp }) => {
  const command = [process.execPath, '--eval', 'console.error("No token"); process.exit(2)'];
  await expect(setUp({ command })).rejects.toThrow(/exited \(2\).*No token/s);
});

test('moving the clock fires the timers that fall due, in order', async ({ setUp }) => {
  const { paths, env } = await setUp({ start: false });
  writeFiles(paths.run, {
    'package.json': '{ "type": "module" }',
    'src/cli/start.js': `export function start(clock) {
      for (const hours of [2, 9000, 1]) clock.after(hours * ${HOUR}, () => process.send(hours));
      clock.after(${HOUR}, () => process.send('cancelled'))();
      process.send('started');
    }`,
  });
  const args = [join(import.meta.dirname, 'bot.mjs'), paths.run, '0'];
  const child = spawn(process.execPath, args, { env, cwd: paths.run, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  const heard: unknown[] = [];
  for await (const [message] of on(child, 'message')) {
    if (message === 'started') child.send({ offsetMs: 8 * HOUR });
    else if (!message.dueTimes) heard.push(message);
    if (message.offsetMs) break;
  }
  expect(heard).toEqual([1, 2, { offsetMs: 8 * HOUR }]);
});

test('a project is a repository on main', async ({ setUp }) => {
  const project = (await setUp({ start: false })).project('shop', { 'src/cart.js': '' });
  expect(project.git('ls-tree', '-r', '--name-only', 'main')).toBe('src/cart.js');
});

needsSandbox('the sandbox can be hidden from the bot', async ({ setUp }) => {
  const { env } = await setUp({ start: false, sandbox: false });
  const { stdout } = await execa('sh', ['-c', 'command -v bwrap; command -v git'], { env, extendEnv: false });
  expect(stdout).toMatch(/^\S+\/git$/);
});

test('a bot is lent again with nothing of the last test in sight, unless Discord has failed it', async () => {
  await using pool = new WorldPool();
  const world = await pool.take();
  const { pid } = world.bot;
  const team = await stage(world, { files: { 'a.txt': 'a' }, check: 'false' });
  await team.assign('Never finish', [held(done).step]);
  await team.heard('Never finish', '');
  await pool.giveBack(world);

  const { bot, discord, model } = await pool.take();
  expect(bot.pid).toBe(pid);
  expect([discord.history(), discord.threads(), model.requests, bot.processes()].flat()).toEqual([]);
  expect(world.memberLog('web', 'ann')).toBe('');
  await stage(world, { files: { 'b.txt': 'b' } });
  expect((await discord.owner.command('settings')).content).toContain('check: none');

  discord.dropConnection();
  await pool.giveBack(world);
  expect(bot.pid).toBeUndefined();
});
