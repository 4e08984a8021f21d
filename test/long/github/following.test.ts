import { expect } from 'vitest';
import { bash, needsSandbox, report } from '../../rig/setup.ts';
import { done, MINUTE, silentCommand } from '../../scenarios/stage.ts';
import { fix, stageOnGitHub, TASK } from './stage.ts';

const CLOSED = /Team web is deleted/;

needsSandbox('waiting costs nothing, and Merge PR merges the head that was green', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const { github, world, repo, project } = team;
  const pull = await team.openPull();
  pull.ci.start();
  await team.pollTwice();
  const [asked, modelCalls] = [github.requests().length, world.model.requests.length];
  await team.pollTwice();
  await team.pollTwice();
  const answered = github
    .requests()
    .slice(asked)
    .flatMap(({ status }) => status ?? []);
  expect(new Set(answered)).toEqual(new Set([304]));
  expect(world.model.requests).toHaveLength(modelCalls);

  pull.ci.pass();
  await team.poll();
  expect((await team.card('Merge PR', pull.head.slice(0, 7))).notifies).toBe(true);
  expect(await team.inbox()).toContain(TASK);
  await team.tap('Merge PR');
  await world.discord.message('Pull request merged');
  expect(github.requests('PUT').map(({ body }) => body)).toMatchObject([{ sha: pull.head }]);
  expect(world.discord.notifications()).toHaveLength(2);

  // The user has not pulled, and the next task has the merged work all the same.
  await team.assign('Look', [bash('git rev-parse HEAD'), done]);
  await team.heard('Look', repo.tip());
  expect(project.git('log', '--format=%s', 'main')).toBe('Start the project');
});

needsSandbox('Merge PR merges no commit that came after its card, and a refusal is GitHub’s', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const pull = await team.openPull();
  pull.ci.pass();
  await team.poll();
  await team.card('Merge PR');
  pull.blockedBy = 'At least 1 approving review is required by reviewers with write access.';
  await team.tap('Merge PR');
  await team.card('Merge PR', pull.blockedBy);

  pull.blockedBy = undefined;
  team.repo.commit(pull.branch, { 'late.txt': '' });
  pull.ci.pass();
  await team.tap('Merge PR');
  await team.world.discord.message('Head branch was modified');
  expect(pull.merged).toBeUndefined();
  await team.poll();
  await team.tap('Merge PR', new RegExp(`Someone else.*${pull.head.slice(0, 7)}`, 's'));
  await team.world.discord.message('Pull request merged');
});

needsSandbox('green is said once, through a restart and a base that moves', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const pull = await team.openPull();
  await team.pollTwice();
  await team.poll();
  const { id } = await team.card('Merge PR');
  await team.world.bot.restart();
  await team.pollTwice();
  team.repo.commit('main', { 'other.txt': '' });
  pull.isComputing = true;
  await team.pollTwice();
  pull.isComputing = false;
  await team.pollTwice();
  expect((await team.card('Merge PR')).id).toBe(id);
  expect(team.world.discord.notifications()).toHaveLength(2);
});

needsSandbox.for([
  ['merge', 'Pull request merged'],
  ['close', 'closed without merging'],
] as const)('the card and the inbox follow a %s on the web', async ([action, words], { setUp }) => {
  const team = await stageOnGitHub(setUp);
  const { discord } = team.world;
  const pull = await team.openPull();
  await team.pollTwice();
  await team.poll();
  await team.card('Merge PR', 'no CI');
  if (action === 'merge') pull.merge('squash');
  else pull.close();
  await team.poll();
  await discord.message(words);
  await discord.until(() => !discord.messages().some(({ buttons }) => buttons.includes('Merge PR')));
  expect(await team.inbox()).not.toContain(TASK);
  expect(discord.notifications()).toHaveLength(2);

  const asked = team.github.requests().length;
  await team.advance(10 * MINUTE);
  await team.me.command('delete');
  const { content } = await discord.message(CLOSED);
  expect(team.github.requests()).toHaveLength(asked);
  expect(content.includes('team/web/1')).toBe(action === 'close');
});

needsSandbox('a merge on the web ends the fix that is being made', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const pull = await team.openPull([silentCommand]);
  pull.ci.fail();
  await team.poll();
  await team.inSilentCommand(TASK);
  pull.merge();
  await team.poll();
  await team.world.discord.message('Pull request merged');
  await team.world.eventually(() => team.world.bot.claudes().length === 0);
  await team.me.command('delete');
  expect((await team.world.discord.message(CLOSED)).content).not.toContain('team/web');
  expect([team.repo.pushes.length, team.project.git('branch')]).toEqual([1, '* main']);
});

needsSandbox('deleting the team leaves its pull request open, and says that nobody follows it', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const pull = await team.openPull();
  await team.me.command('delete');
  await team.world.discord.message('no longer followed');
  expect((await team.world.discord.message(CLOSED)).content).toContain('team/web/1');
  expect(pull.state).toBe('open');
});

needsSandbox('a reply adds to the pull request after a tap, and after a squash starts a new one', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const { repo, world, me } = team;
  const pull = await team.openPull([...fix('echo 5\n'), bash('echo 6 > sum.sh'), report('done', 'Make it six.')]);
  me.write(await team.thread(1), 'Make it five');
  await team.tap('Push to PR');
  await team.pushed(2);
  pull.merge('squash');
  await team.poll();
  await world.discord.message('Pull request merged');

  me.write(await team.thread(1), 'Make it six');
  await team.tap('Open PR');
  const second = await team.github.until(() => repo.pulls[1]);
  expect([second.title, second.conflicts]).toEqual(['Make it six', false]);
  expect(repo.pushes.some(({ forced }) => forced)).toBe(false);
});

needsSandbox(
  'an outage and a rate limit are waited out in silence, and a bad token is said once',
  async ({ setUp }) => {
    const team = await stageOnGitHub(setUp);
    const { github, world } = team;
    const pull = await team.openPull();
    pull.ci.start();
    await team.poll();
    github.refuse(/pulls\/1$/, { times: 2 });
    await team.pollTwice();
    github.rateLimit(/pulls\/1$/, 'primary', 600);
    await team.poll();
    await world.bot.timerSet(10 * MINUTE);
    await team.advance(9 * MINUTE);
    await team.poll();
    expect(world.discord.notifications()).toHaveLength(1);

    const token = github.replaceToken();
    await team.pollTwice();
    await team.card('Retry', 'Bad credentials');
    await team.pollTwice();
    expect(world.discord.notifications()).toHaveLength(2);
    world.env.GH_TOKEN = token;
    pull.ci.pass();
    await world.bot.restart();
    await team.card('Merge PR');
  },
);
