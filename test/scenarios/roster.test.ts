import { expect } from 'vitest';
import { bash, needsSandbox, report, test, tool, write } from '../rig/setup.ts';
import { done, held, MINUTE, silentCommand, stage } from './stage.ts';

needsSandbox('Force ends a member that ignores the request to wrap up, and its commands', async ({ world }) => {
  const team = await stage(world, { files: { 'a.txt': 'a' } });
  await team.assign('Ignore everyone', [write('half.txt', 'half'), silentCommand]);
  await team.inSilentCommand('Ignore everyone');

  await team.me.command('delete');
  await world.advance(MINUTE + 1);
  await team.tap('Force');

  expect((await world.discord.message('web is deleted')).content).toContain('team/web/1');
  await world.processesGone();
  expect(team.project.git('show', 'team/web/1:half.txt')).toBe('half');
  expect(world.memberLog('web', 'ann')).toContain('Ignore everyone');
  await team.me.command('create', { name: 'web' });
  await world.eventually(() => world.memberLog('web', 'ada'));
});

test('deleting a team waits for its members, and names the branches of uncommitted and unmerged work', async ({
  world,
}) => {
  const team = await stage(world, { files: { 'a.txt': 'a' } });
  await team.assign('Finish', [write('whole.txt', 'whole'), done]);
  await team.outcome(1);
  const next = held(tool('mcp__team__board'));
  await team.assign('Get halfway', [write('half.txt', 'half'), next.step, report('blocked', 'Half of it is written.')]);
  await team.heard('Get halfway', 'half.txt');

  await team.me.command('delete');
  next.open();
  const { content } = await world.discord.message('web is deleted');

  expect(team.requestsOf('Get halfway').at(-1)?.text).toContain('The team is being closed');
  for (const words of ['team/web/1', 'team/web/2', 'Half of it is written.']) expect(content).toContain(words);
  expect(team.project.git('show', 'team/web/1:whole.txt', 'team/web/2:half.txt')).toBe('wholehalf');
});

test("a removed member's task goes to the next one free, with the work so far", async ({ world }) => {
  const team = await stage(world, { members: 'ann' });
  await team.assign('Hand over', [write('start.txt', 'begun'), held(done).step]);
  await team.heard('Hand over', 'start.txt');

  team.script('Hand over', [tool('Read', { file_path: 'start.txt' }), done]);
  await team.me.command('add', { member: 'dee', role: 'reviewer', model: 'Sonnet' });
  await team.me.command('remove', { member: 'ANN' });
  await team.outcome(1);

  const last = team.requestsOf('Hand over').at(-1);
  expect(last?.firstPrompt).toContain('You are dee (reviewer)');
  expect(last?.lastResult).toContain('begun');
  expect(last?.body.model).toContain('sonnet');
});

test('run does a task with no team set up', async ({ world }) => {
  const project = world.project('shop');
  const last = held(done);
  world.model.member('Add a note', [write('note.txt', 'note'), last.step]);
  await world.discord.owner.command('run', { task: 'Add a note', project: 'shop' });
  await world.discord.owner.command('create', { name: 'web' });
  expect((await world.discord.owner.command('cancel', { task: '1' })).content).toContain('run-shop, web');
  last.open();

  await world.discord.owner.tap(await world.discord.message(({ buttons }) => buttons.includes('Merge')), 'Merge');
  await world.discord.message('Merged into main');
  expect(project.git('show', 'main:note.txt')).toBe('note');
});

needsSandbox('pause stops running commands, and resume goes on in the same conversation', async ({ world }) => {
  const team = await stage(world);
  await team.assign('Work long', [silentCommand, bash('echo again'), done]);
  await team.inSilentCommand('Work long');

  await team.me.command('pause');
  await world.processesGone();
  await team.assign('Wait for it', [done]);
  await world.bot.restart();
  expect(world.model.requests).toHaveLength(1);

  await team.me.command('resume');
  await Promise.all([team.outcome(1), team.outcome(2)]);
  expect(new Set(team.requestsOf('Work long').map(({ session }) => session)).size).toBe(1);
});
