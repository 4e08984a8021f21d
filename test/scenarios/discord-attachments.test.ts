import { expect } from 'vitest';
import { pausedTeam } from '../discord/fixtures.ts';
import { uploads } from '../discord/written.ts';
import { test } from '../rig/setup.ts';

const file = { name: 'trace.txt', data: 'boom' };

test.concurrent('an attachment arrives when no proxy is set', async ({ world }) => {
  await pausedTeam(world);
  const { content } = await world.discord.owner.command('assign', { task: 'Fix the login', file });
  expect(content).toContain('#1');
  expect(uploads(world, file.name)).toEqual([file.data]);
});

test.concurrent('a failed download is logged with its cause and told to the user', async ({ world }) => {
  const { discord, bot } = world;
  await pausedTeam(world);
  discord.fail('GET /attachments/', { status: 503, times: Number.POSITIVE_INFINITY });

  const { content } = await discord.owner.command('assign', { task: 'Fix the login', file });
  expect(content).toContain('trace.txt could not be downloaded');
  await bot.logged('could not download an attachment');
  expect(bot.log).toMatch(/HTTP 503.*trace\.txt.*could not download an attachment/);
  expect(uploads(world, file.name)).toEqual([]);
  expect((await discord.owner.command('status')).content).not.toContain('Fix the login');
});
