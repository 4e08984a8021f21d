import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { bash, needsSandbox, report, review, text, tool, write } from '../rig/setup.ts';
import { contentOf, done, read, stage } from '../scenarios/stage.ts';

const files = { 'sum.sh': 'echo 0\n', 'CLAUDE.md': 'Sums are whole numbers.' };
const members = 'ann, bob, chris: reviewer';

needsSandbox(
  'a reviewer runs the work, its findings go back, and the one outcome says who accepted',
  async ({ world }) => {
    const { model, discord } = world;
    const team = await stage(world, { files, members, check: 'sh sum.sh 1 1' });
    await discord.message(/chris.*reviews each result/);
    model.reviewer('<request>', [
      bash('sh sum.sh 2 3; echo junk > sum.sh; git commit -qam Junk'),
      ({ lastResult }) => review('changes', `sum.sh: 2 and 3 give ${lastResult.trim()}.`),
    ]);
    model.reviewer('second look', [review('accept')]);
    await team.assign('Add sums', [
      [write('sum.sh', 'echo $(($1 * $2))\n'), write('notes.txt', 'Seen once\n')],
      report('done', 'Add two numbers.'),
      write('sum.sh', 'echo $(($1 + $2))\n'),
      done,
    ]);

    expect((await team.outcome(1)).content).toContain('accepted by chris');
    await team.heard('Add sums', 'sum.sh: 2 and 3 give 6.');
    const [first, second] = model.requests.filter(({ role, turn }) => role === 'reviewer' && turn === 0);
    expect(first.system).toContain('Sums are whole numbers.');
    expect([first, second].map(({ firstPrompt }) => firstPrompt.includes('+Seen once'))).toEqual([true, false]);
    expect(discord.notifications()).toHaveLength(1);

    await team.tap('Merge');
    await discord.message('Merged into main');
    expect(team.project.git('log', '--format=%s')).toBe('Add two numbers\nStart the project');
    await world.eventually(() => readdirSync(join(world.paths.data, 'work')).length === 0);
  },
);

needsSandbox(
  'a dispute leads the outcome, and a reviewer that gives no verdict has accepted nothing',
  async ({ world }) => {
    const team = await stage(world, { files, members });
    world.model.reviewer('Be stubborn', [review('changes', 'Do not merge: it drops the table.')]);
    world.model.reviewer('Be quiet', [text('Looks good to me, approved.')]);
    await team.assign('Be stubborn', [write('a.txt', 'a'), done, done, done]);
    await team.assign('Be quiet', [write('b.txt', 'b'), done]);

    const disputed = await team.card('Merge anyway');
    expect(disputed.content.slice(0, 100)).toMatch(/chris still disputes #1.*Do not merge/s);
    expect(
      world.model.requests.filter(({ role, text }) => role === 'reviewer' && text.includes('stubborn')),
    ).toHaveLength(3);
    const { content } = await team.outcome(2);
    expect(content).toContain('Not reviewed: The reviewer gave no verdict.');
    expect(content).not.toContain('accepted');
  },
);

needsSandbox('Undo lands a checked revert on top of later work, and says so where it cannot', async ({ world }) => {
  const { project, assign, tap, outcome, card } = await stage(world, {
    files,
    check: 'test ! -e needs-a || test -e a.txt',
  });
  await assign('Add a', [write('a.txt', 'a'), report('done', 'Add the file a.')]);
  await outcome(1);
  await tap('Merge');
  await card('Undo');
  project.commit({ 'needs-a': '' });
  await tap('Undo');
  await world.discord.message(/Not undone.*check fails without/s);

  project.git('rm', 'needs-a');
  const before = project.commit({ 'later.txt': 'kept' });
  await tap('Undo');
  expect((await world.discord.message('#1 reverted by')).buttons).not.toContain('Undo');
  expect(project.git('log', '-1', '--format=%P %s')).toBe(`${before} Revert "Add the file a"`);
  expect(['a.txt', 'later.txt'].map((name) => contentOf(join(project.path, name)))).toEqual([undefined, 'kept']);
});

needsSandbox('the lead reads the project to answer a question, and no task is made', async ({ world }) => {
  const team = await stage(world, { files });
  world.model.lead('What does sum do', [
    read('sum.sh'),
    ({ lastResult }) => tool('mcp__lead__answer', { text: `It says ${lastResult}` }),
  ]);
  await team.me.command('say', { text: 'What does sum do?' });
  expect((await world.discord.message('It says')).content).toMatch(/echo 0.*Sums are whole numbers/s);
  expect(world.discord.threads()).toEqual([]);
  expect(existsSync(join(team.project.path, '.git/refs/teamlead'))).toBe(false);
});

needsSandbox('a result that was merged by hand leaves the inbox', async ({ world }) => {
  const { me, project, assign, outcome } = await stage(world, { files });
  await assign('Add a', [write('a.txt', 'a'), done]);
  await outcome(1);
  project.git('merge', 'team/web/1');
  expect((await me.command('inbox')).content).toContain('Nothing waits');
  expect((await world.discord.message('Already merged')).buttons).not.toContain('Merge');
});
