import { expect } from 'vitest';
import { bash, needsSandbox } from '../rig/setup.ts';
import { done, outside, silentCommand, stage } from './stage.ts';

needsSandbox('the inbox lists what waits in two teams, and moves on as each thing is dealt with', async ({ world }) => {
  const { me, project, assign, outcome, card } = await stage(world, { files: { 'a.txt': 'a' } });
  await me.command('create', { name: 'api', members: 'dan' });
  await me.command('pause', { team: 'api' });
  await assign('Add b', [bash('echo b > b.txt'), done], { team: 'web' });
  await outcome(1);
  await assign('Add c', [bash('echo c > c.txt'), done], { team: 'web' });
  await outcome(2);
  await assign('Publish', [outside('npm publish'), silentCommand], { team: 'web' });
  await card('Approve');

  const status = await me.command('status');
  expect(status.message?.text).toMatch(/4 things wait.*#1 ready to merge.*👥 \*\*web.*👥 \*\*api/s);
  const list = await me.command('inbox');
  expect(list.message?.text).toMatch(/1\. 🔐 web #3.*2\. ✅ web #1.*3\. ✅ web #2.*4\. ⏸️ api.*today.*in 7 days/s);

  const permission = await me.tap(list, 'Go through them');
  const first = await me.reply(permission, 'Not yet', 'Deny with a note');
  expect(first.message?.text).toMatch(/Denied by.*1 of 3.*#1 done/s);
  const second = await me.tap(first, 'Merge');
  expect(second.message?.text).toMatch(/1 of 2.*#2 done/s);
  const paused = await me.tap(second, 'Discard');
  expect((await me.tap(paused, 'Resume')).message?.text).toContain('Nothing waits for you');

  await world.discord.message(/Merged into main/);
  expect((await world.discord.message(/Discarded/)).buttons).toEqual(['Diff', 'Details', 'Reply', 'Restore']);
  expect(project.git('branch', '--list', 'team/web/2')).toContain('team/web/2');
});
