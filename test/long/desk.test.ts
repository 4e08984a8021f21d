import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { bash, needsSandbox, write } from '../rig/setup.ts';
import { contentOf, done, silentCommand, stage } from '../scenarios/stage.ts';

const CLAUDE_FOLDER = join(
  import.meta.dirname,
  `../../node_modules/@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}`,
);
const files = { 'a.txt': 'one\n', 'old.txt': 'old\n', 'other.txt': 'other\n' };

needsSandbox(
  'a task starts from the uncommitted changes, which stay until its result takes their place',
  async ({ world }) => {
    const team = await stage(world, { files });
    const { git, path } = team.project;
    expect((await world.cli(['assign', 'Too early', '--wip'])).all).toContain('no uncommitted changes');
    team.project.write({ 'a.txt': 'one\ntwo\n', 'new.txt': 'new\n' });
    git('add', 'a.txt');
    rmSync(join(path, 'old.txt'));
    const before = git('status', '--short');

    team.script('Finish it', [bash('git status --short; echo three >> a.txt'), done]);
    expect((await world.cli(['assign', 'Finish it', '--wip', '--member', 'Bob'])).all).toBe('#1 goes to bob.');
    expect((await team.outcome(1)).text).not.toContain('Drops');
    expect(team.resultsOf('Finish it')[0]).toMatch(/M a.txt.*D old.txt.*\?\? new.txt/s);
    expect(git('status', '--short')).toBe(before);

    team.project.write({ 'new.txt': 'newer\n', 'other.txt': 'mine\n' });
    await team.tap('Merge');
    await world.discord.message(/Not merged.*new\.txt/s);
    team.project.write({ 'new.txt': 'new\n' });
    await team.tap('Merge');
    await world.discord.message('Merged into main');
    expect([contentOf(join(path, 'a.txt')), git('status', '--short')]).toEqual(['one\ntwo\nthree\n', ' M other.txt']);

    await team.assign('From the phone', [done]);
    await world.discord.message('without your uncommitted changes to 1 file', { channel: await team.thread(2) });
  },
);

needsSandbox('take stops a task, and the command that it prints carries the conversation on', async ({ world }) => {
  const team = await stage(world, { files });
  await team.assign('Half do it', [write('half.txt', 'half'), silentCommand]);
  await team.inSilentCommand('Half do it');

  team.project.write({ 'half.txt': 'mine, and in the way' });
  const { stdout } = await world.cli(['take', 'web', '#1']);
  expect(stdout).toContain('The work of #1 is on team/web/1.');
  const env = { ...world.env, PATH: `${CLAUDE_FOLDER}:${world.env.PATH}` };
  await execa('sh', ['-c', `${stdout.split('\n').at(-1)} --print 'Go on at the desk'`], {
    env,
    extendEnv: false,
    stdin: 'ignore',
  });
  expect((await world.model.request('Go on at the desk')).text).toContain('Half do it');
  expect(contentOf(join(team.project.path, 'half.txt'))).toBe('half');
  expect(team.project.git('stash', 'list')).toContain('before team/web/1');
  expect((await world.cli(['take', 'web', '7'])).all).toContain('There is no task "7"');
});

needsSandbox(
  'uncommitted lines that a member drops are flagged, and can be had back after an undo',
  async ({ world }) => {
    const team = await stage(world, { files });
    team.project.write({ 'a.txt': 'one\nmine\n', 'notes.txt': 'notes\n' });
    team.script('Finish it', [bash('git checkout a.txt; echo theirs >> a.txt'), done]);
    await world.cli(['assign', 'Finish it', '--wip']);
    expect((await team.outcome(1)).text).toMatch(
      /Drops or rewrites lines.* `a\.txt`\n.*Includes your uncommitted changes/s,
    );

    await team.tap('Merge');
    await world.discord.message('Merged into main');
    await team.tap('Undo');
    const { text } = await world.discord.message('went with it');
    team.project.git(...text.match(/`git (cherry-pick.*)`/)[1].split(' '));
    expect(['a.txt', 'notes.txt'].map((name) => contentOf(join(team.project.path, name)))).toEqual([
      'one\nmine\n',
      'notes\n',
    ]);
  },
);
