import { expect } from 'vitest';
import { needsSandbox, test } from '../rig/setup.ts';

needsSandbox('a healthy machine passes every check', async ({ setUp }) => {
  const { cli, project, model } = await setUp({ start: false });
  project('shop');
  const { exitCode, stdout } = await cli(['doctor']);
  expect(stdout.match(/^[✓!✗]/gm)?.join('')).toBe('✓✓✓✓✓✓✓');
  expect([exitCode, model.requests.length]).toEqual([0, 1]);
});

test('everything that is missing is named at once, with its fix', async ({ setUp }) => {
  const { cli, discord, paths } = await setUp({
    start: false,
    discord: { messageContent: false },
    env: { ANTHROPIC_API_KEY: undefined },
  });
  discord.deny(discord.channelId, ['CreatePublicThreads']);
  const { exitCode, stdout } = await cli(['doctor'], { env: { PATH: paths.home } });

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/! .*Switch on Message Content Intent/);
  expect(stdout).toMatch(/✗ .*lacks Create Public Threads.*Edit Channel/);
  expect(stdout).toMatch(/✗ .*Set ANTHROPIC_API_KEY/);
  expect(stdout).toMatch(/✗ .*apt install git/);
  if (process.platform === 'linux') expect(stdout).toMatch(/! .*Install bubblewrap/);
});

test('a wrong token and a wrong key are told apart from missing ones, in Chinese too', async ({ setUp }) => {
  const env = { DISCORD_TOKEN: 'not-the-token', ANTHROPIC_API_KEY: 'not-the-key', LANG: 'zh_CN.UTF-8' };
  const { stdout } = await (await setUp({ start: false, env })).cli(['doctor']);
  expect(stdout).toMatch(/✗ Discord 拒绝了这个令牌.*Reset Token/);
  expect(stdout).toMatch(/✗ 模型没有回答.*ANTHROPIC_API_KEY/);
});

test('an unreachable Discord points to the network and the proxy', async ({ setUp }) => {
  const { cli, discord } = await setUp({ start: false });
  discord.goDown();
  expect((await cli(['doctor'])).stdout).toMatch(/✗ Discord is unreachable.*HTTPS_PROXY/);
});
