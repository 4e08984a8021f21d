import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { pausedTeam } from '../discord/fixtures.ts';
import { test } from '../rig/setup.ts';
import type { World } from '../rig/world.ts';

const file = { name: 'trace.txt', data: 'boom' };

function storedCopies({ paths }: World): string[] {
  return readdirSync(paths.data, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith(file.name))
    .map((path) => readFileSync(join(paths.data, path), 'utf8'));
}

test.concurrent('an attachment arrives when no proxy is set', async ({ world }) => {
  await pausedTeam(world);
  const { content } = await world.discord.owner.command('assign', { task: 'Fix the login', file });
  expect(content).toContain('#1');
  expect(storedCopies(world)).toEqual([file.data]);
});

test.concurrent('a failed download is logged with its cause and told to the user', async ({ world }) => {
  const { discord, bot } = world;
  await pausedTeam(world);
  discord.fail('GET /attachments/', { status: 503, times: Number.POSITIVE_INFINITY });

  const { content } = await discord.owner.command('assign', { task: 'Fix the login', file });
  expect(content).toContain('trace.txt could not be downloaded');
  await bot.logged('could not download an attachment');
  expect(bot.log).toMatch(/HTTP 503.*trace\.txt.*could not download an attachment/);
  expect(storedCopies(world)).toEqual([]);
  expect((await discord.owner.command('status')).content).not.toContain('Fix the login');
});
