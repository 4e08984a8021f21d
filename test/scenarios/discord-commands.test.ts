import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { pausedTeam, taskCard } from '../discord/fixtures.ts';
import type { OptionValues } from '../rig/discord/command-data.ts';
import { test } from '../rig/setup.ts';

test('a refusal is private, names the fix and changes nothing', async ({ world }) => {
  const { discord, paths } = world;
  const { owner } = discord;
  await world.project('shop');
  mkdirSync(join(paths.projects, 'plain'));
  await execa('git', ['init', join(paths.projects, 'empty')], { env: world.env, extendEnv: false });
  const closed = discord.addChannel('closed');
  discord.deny(closed, ['SendMessages', 'CreatePublicThreads']);
  const elsewhere = discord.addChannel('elsewhere');
  await pausedTeam(world);
  const before = discord.messages();

  const refusals: [string, OptionValues, RegExp, string?][] = [
    ['status', { team: 'wbe' }, /no team "wbe".*web/],
    ['pause', {}, /no team.*\/team create.*web/, elsewhere],
    ['assign', { task: 'x', member: 'felx' }, /no member "felx".*felix, chris/],
    ['assign', { task: 'x', after: '7' }, /no task "#7"/],
    ['assign', { task: ' ' }, /no text/],
    ['cancel', { task: 'three' }, /no task "three".*number/],
    ['say', { text: 'hi', member: 'chris' }, /chris has no task.*\/team assign/],
    ['add', { member: 'ＦＥＬＩＸ' }, /two members/],
    ['settings', { budget: -1 }, /above 0/],
    ['settings', { base: 'main' }, /needs a project/],
    ['create', { name: ' WEB ' }, /already a team.*another name/],
    ['create', { name: '../up' }, /cannot be a name.*letters/],
    ['create', { name: 'a', permissions: 'bypass' }, /loosest.*TEAMLEAD_PERMISSIONS/],
    ['create', { name: 'a', project: 'shpo' }, /no project "shpo".*shop/],
    ['create', { name: 'a', project: paths.home }, /outside TEAMLEAD_PROJECTS/],
    ['create', { name: 'a', project: 'plain' }, /not a git repository.*git init/],
    ['run', { task: 'x', project: 'empty' }, /no commit.*first commit/],
    ['create', { name: 'a' }, /Send Messages, Create Public Threads/, closed],
    ['run', { task: 'x' }, /Send Messages, Create Public Threads/, closed],
  ];
  for (const [name, values, reason, channel] of refusals) {
    const answer = await owner.command(name, values, { channel });
    expect(answer).toMatchObject({ ephemeral: true, content: expect.stringMatching(reason) });
  }
  expect((await owner.autocomplete('status', {}, 'team')).choices).toMatchObject([{ value: 'web' }]);
  expect(discord.messages()).toEqual(before);
  expect(world.model.requests).toEqual([]);
});

test('options autocomplete, settings change and clear, and a thread knows its team', async ({ world }) => {
  const { discord } = world;
  const { owner } = discord;
  const offered = async (name: string, typed: OptionValues, focused: string): Promise<unknown> =>
    (await owner.autocomplete(name, typed, focused)).choices?.map(({ value }) => value);
  await world.project('shop', { 'package.json': '{"scripts":{"test":"true"}}' });
  expect(await offered('create', { project: 'ＳＨ' }, 'project')).toEqual(['shop']);
  expect(await offered('create', { project: 'shop' }, 'check')).toContain('npm test');

  await owner.command('create', { name: 'web', members: 'felix, chris: reviewer', project: 'shop', check: 'npm test' });
  await owner.command('pause');
  const card = await taskCard(world, 'Fix the login');
  await taskCard(world, 'Write the docs');
  await owner.command('cancel', { task: '＃２' });
  expect(await offered('say', { member: 'REV' }, 'member')).toEqual(['chris']);
  expect(await offered('cancel', {}, 'task')).toEqual(['1']);
  expect(await offered('retry', { task: 'docs' }, 'task')).toEqual(['2']);
  expect(await offered('assign', { after: '5，' }, 'after')).toEqual(['5, 1']);
  expect(await offered('settings', {}, 'base')).toEqual(['main']);
  expect(await offered('add', { model: 'op' }, 'model')).toEqual(['opus']);

  expect((await owner.command('settings', { model: 'opus' })).content).toMatch(/check: `npm test`.*model: opus/s);
  const cleared = await owner.command('settings', { check: 'None', model: 'none' });
  expect(cleared.content).toMatch(/check: none.*model: default/s);
  expect((await owner.command('logs', { member: 'Felix' })).content).toContain('standing by');

  await owner.command('create', { name: 'api' });
  expect((await owner.command('pause')).content).toMatch(/several teams.*web, api/);
  expect((await owner.command('status', {}, { channel: card.channelId })).content).toMatch(/web.*#1 Fix the login/s);
});

test('a team speaks the language of its creator, to everyone', async ({ world }) => {
  const { discord } = world;
  const creator = discord.user({ id: discord.owner.id, locale: 'zh-CN' });
  expect((await creator.command('create', { name: '前端', members: '研究员，工程师：审查' })).content).toContain(
    '已就绪',
  );
  await discord.message(/前端.*研究员.*空闲.*工程师.*审查/s);
  await discord.owner.command('pause');
  expect((await discord.owner.command('assign', { task: '修复登录', member: '设计师' })).content).toContain('没有成员');

  await creator.command('assign', { task: '修复登录' });
  const card = await discord.message('排队中');
  expect(card.buttons).toEqual(['回复', '取消']);
  expect((await creator.tap(card, '取消')).content).toContain('#1 已取消');
  expect((await creator.command('settings', { language: 'en' })).content).toContain('Settings of 前端');
  await discord.message(/前端.*idle/s);

  const { channelId } = discord.joinGuild();
  expect(await discord.message('/team run', { channel: channelId })).toMatchObject({ silent: true });
});
