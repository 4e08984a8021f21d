import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { usableSettings } from '../../src/app/settings/schema.ts';
import { test } from '../rig/setup.ts';

test.for([
  ['DISCORD_TOKEN', 'bot  abc.def', 'abc.def'],
  ['DISCORD_API_URL', 'https://discord.com/api/v10/', 'https://discord.com/api'],
  ['TEAMLEAD_DATA', '~/数据（新）', join(homedir(), '数据（新）')],
  ['TEAMLEAD_DATA', '$HOME/data', join(homedir(), 'data')],
  ['TEAMLEAD_USERS', '<@11>，２２、 33 44;', ['11', '22', '33', '44']],
  ['TEAMLEAD_MAX_RUNNING', '１２', 12],
  ['TEAMLEAD_MODEL', 'Sonnet', 'sonnet'],
  ['TEAMLEAD_BUDGET_USD', '$7.50', 7.5],
  ['TEAMLEAD_PERMISSIONS', 'Strict', 'strict'],
  ['TEAMLEAD_INHERIT', 'Memory，MCP', ['memory', 'mcp']],
  ['HTTPS_PROXY', '127.0.0.1：7890', 'http://127.0.0.1:7890'],
] as const)('%s=%s is read as it was meant', ([name, typed, meant]) => {
  expect(usableSettings.parse({ [name]: typed })[name]).toEqual(meant);
});

test.for([
  ['DISCORD_TOKEN', 'two words'],
  ['DISCORD_API_URL', 'discord.com'],
  ['TEAMLEAD_DATA', 'C:\\teamlead'],
  ['TEAMLEAD_PROJECTS', '/no/such/folder'],
  ['TEAMLEAD_USERS', '@felix'],
  ['TEAMLEAD_MAX_RUNNING', '-1'],
  ['TEAMLEAD_MODEL', 'the best one'],
  ['TEAMLEAD_BUDGET_USD', '1,500'],
  ['HTTPS_PROXY', 'socks5://127.0.0.1:1080'],
])('%s=%s is refused', ([name, typed]) => {
  expect(usableSettings.safeParse({ [name]: typed }).success).toBe(false);
});

test('every wrong setting is named with what it takes, and no secret is repeated', async ({ setUp }) => {
  const env = { TEAMLEAD_MAX_RUNNING: 'many', HTTPS_PROXY: 'socks5://me:hunter2@127.0.0.1:1' };
  const { exitCode, stderr } = await (await setUp({ start: false, env })).cli(['start']);
  expect(exitCode).toBe(2);
  expect(stderr).toContain('TEAMLEAD_MAX_RUNNING is "many", but it must be a whole number');
  expect(stderr).toContain('HTTPS_PROXY must be an http or https proxy');
  expect(stderr).not.toContain('hunter2');
});

test.for(['utf8', 'utf16le'] as const)('a .env as Windows writes it in %s is read', async (encoding, { setUp }) => {
  const { paths, cli } = await setUp({ start: false, env: { TEAMLEAD_DATA: '' } });
  writeFileSync(join(paths.run, '.env'), '\uFEFF teamlead_data ＝ “~/我的 数据” \r\nLOG_LEVEL=\r\n', encoding);
  expect((await cli(['status'])).stderr).toContain(`${join(paths.home, '我的 数据')}.`);
});

test('the environment comes before .env', async ({ setUp }) => {
  const { paths, cli } = await setUp({ start: false });
  writeFileSync(join(paths.run, '.env'), 'TEAMLEAD_DATA=~/other\n');
  expect((await cli(['status'])).stderr).toContain(paths.data);
});

test('an empty value with a space after it does not take the next line', async ({ setUp }) => {
  const { paths, cli } = await setUp({ start: false, env: { TEAMLEAD_DATA: '' } });
  writeFileSync(join(paths.run, '.env'), 'TEAMLEAD_MODEL= \r\nTEAMLEAD_DATA=~/other\r\n');
  expect((await cli(['status'])).stderr).toContain(join(paths.home, 'other'));
});
