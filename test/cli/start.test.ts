import { appendFileSync, chmodSync, existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../rig/setup.ts';

const modeOf = (path: string) => statSync(path).mode & 0o777;

test('with no token and no terminal, it exits 2 and says where the token goes', async ({ setUp }) => {
  const { cli, paths } = await setUp({ start: false });
  rmSync(join(paths.run, '.env'));
  const { exitCode, stderr } = await cli(['start']);
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/DISCORD_TOKEN is not set.*teamlead setup.*\.env/);
});

test('a rejected token exits 2, so that no service tries it again', async ({ setUp }) => {
  const { cli, discord } = await setUp({ start: false, env: { DISCORD_TOKEN: 'not-the-token' } });
  const { exitCode, stderr } = await cli(['start']);
  expect([exitCode, discord.identifies()]).toEqual([2, 0]);
  expect(stderr).toContain('Reset Token');
});

test('without git it says how to get it', async ({ setUp }) => {
  const { cli, paths } = await setUp({ start: false });
  const { exitCode, stderr } = await cli(['start'], { env: { PATH: paths.home } });
  expect(exitCode).toBe(2);
  expect(stderr).toContain('apt install git');
});

test('it keeps its data private, turns a second bot away, and stops cleanly', async ({ setUp }) => {
  const { bot, cli, discord, paths } = await setUp({ start: false });
  const socket = join(paths.data, 'control.sock');
  chmodSync(paths.data, 0o755);
  await bot.start();

  const second = await cli(['start']);
  expect(second.exitCode).toBe(1);
  expect(second.stderr).toMatch(/another .*running/i);
  expect([modeOf(paths.data), modeOf(socket), discord.identifies()]).toEqual([0o700, 0o600, 1]);

  const began = performance.now();
  await bot.stop();
  expect(performance.now() - began).toBeLessThan(5000);
  expect([bot.exit, existsSync(socket)]).toEqual([0, false]);
});

test('it runs without a sandbox or credentials, and its log names each fix and no secret', async ({ setUp }) => {
  const { bot, discord, paths } = await setUp({ start: false, sandbox: false, env: { ANTHROPIC_API_KEY: undefined } });
  writeFileSync(join(paths.run, '.env'), `DISCORD_TOKEN="Bot ${discord.token}"\n`);
  appendFileSync(join(paths.run, '.env'), `TEAMLEAD_PROJECT=~\nDISCORD_${discord.token}=1\n`);
  await bot.start();

  if (process.platform === 'linux') expect(bot.log).toContain('Install bubblewrap');
  expect(bot.log).toContain('Set ANTHROPIC_API_KEY');
  expect(bot.log).toContain('TEAMLEAD_PROJECT is not a setting');
  expect(bot.log).toContain('DISCORD_[masked]');
});

test('a shared folder is refused as the data folder, not locked', async ({ setUp }) => {
  const { cli, paths } = await setUp({ start: false });
  chmodSync(paths.data, 0o1777);
  const { exitCode, stderr } = await cli(['start']);
  expect([exitCode, modeOf(paths.data)]).toEqual([2, 0o777]);
  expect(stderr).toContain('Set TEAMLEAD_DATA');
});
