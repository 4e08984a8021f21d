import { expect } from 'vitest';
import { bash, needsSandbox, report, review, write } from '../../rig/setup.ts';
import { firstWork, fix, stageOnGitHub, TASK } from './stage.ts';

needsSandbox('Open PR writes a title and a text from the report, the check and the review', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp, { members: 'ann, chris: reviewer', check: 'sh sum.sh 1 1' });
  const { repo, world } = team;
  const issue = repo.openIssue({ title: 'Sums are always 0', body: 'Try 2 and 3.', by: 'stranger' });
  world.model.reviewer('<request>', [review('accept')]);
  await team.assign(`Fix ${issue.url}`, [
    write('sum.sh', 'echo $(($1 + $2))\n'),
    report('done', 'Add the two arguments.\n\nThanks to @everyone. This also closes #99.'),
  ]);
  const { content } = await team.card('Open PR');
  expect(content).toContain('Sums are always 0');
  expect(content).toMatch(/Open PR also lets me push.*closes issue 1/);
  expect(repo.pushes).toEqual([]);

  await team.tap('Open PR');
  const card = await world.discord.message('Pull request open');
  const [pull] = repo.pulls;
  expect(pull).toMatchObject({ title: 'Add the two arguments', base: 'main', branch: 'team/web/1' });
  expect(pull.body).toMatch(/`sh sum.sh 1 1` passed on \w{7}.*the agent chris.*\n\nFixes #1$/s);
  expect(pull.body).not.toMatch(/@everyone|closes #99/);
  expect(card.content).toContain(pull.url);
  expect(card.buttons).toEqual(['Diff', 'Details', 'Reply']);
  expect(await team.inbox()).not.toContain('Sums');
});

needsSandbox('from a fork, the branch goes to the fork and the pull request to its parent', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp, { owner: 'acme' });
  const { repo, project, github } = team;
  const fork = repo.fork();
  project.git('remote', 'remove', 'origin');
  fork.addAsRemote(project.path);
  const pull = await team.openPull([write('sum.sh', 'echo 5\n'), report('done', 'Mend the sum.')]);
  expect(pull.from).toBe(fork);

  pull.ci.fail();
  await team.poll();
  await github.until(() => fork.pushes.length === 2);
  expect([repo.pushes, fork.pulls, pull.head]).toEqual([[], [], fork.tip(pull.branch)]);
});

needsSandbox('a push that is refused is said in the server’s words, and a fork then takes it', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp, { owner: 'acme' });
  await team.assign(TASK, firstWork);
  await team.tap('Open PR');
  await team.card('Open PR', 'Permission to acme/shop.git denied to olivia');

  const fork = team.repo.fork();
  fork.addAsRemote(team.project.path, 'mine');
  team.github.refuse(/POST .*pulls$/, { status: 403, message: 'Resource not accessible by personal access token' });
  await team.tap('Open PR');
  await team.card('Open PR', 'Resource not accessible by personal access token');
  await team.tap('Open PR');
  await team.world.discord.message('Pull request open');
  expect(team.repo.pulls.map(({ from }) => from)).toEqual([fork]);
});

needsSandbox('a branch that an earlier team left on GitHub is left alone', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const old = team.repo.commit('team/web/1', { 'old.txt': '' });
  const pull = await team.openPull(fix('echo 5\n'));
  pull.ci.fail();
  await team.poll();
  await team.pushed(2);
  expect(team.repo.pushes.map(({ branch }) => branch)).toEqual(['team/web/1-2', 'team/web/1-2']);
  expect(team.repo.tip('team/web/1')).toBe(old);
});

needsSandbox('with no token, the branch is pushed and the card has the link', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp, { env: { GH_TOKEN: undefined } });
  const issue = team.repo.openIssue({ title: 'Sums are always 0' });
  await team.assign(`Fix ${issue.url}`, firstWork);
  await team.tap('Open PR');
  const card = await team.world.discord.message('/olivia/shop/compare/main...team/web/1');
  expect(card.buttons).toContain('Merge');
  expect(team.repo.pushes).toHaveLength(1);
  expect(team.github.requests('/repos/')).toEqual([]);
});

needsSandbox('without GH_TOKEN, the owner’s gh login opens the pull request', async ({ setUp }) => {
  const { world, github, openPull } = await stageOnGitHub(setUp, { env: { GH_TOKEN: undefined } });
  const tools = world.project('tools', {
    gh: `#!/bin/sh\n[ "$1 $2" = 'auth token' ] && echo ${github.env.GH_TOKEN}\n`,
  });
  world.env.PATH = `${tools.path}:${world.env.PATH}`;
  await world.bot.restart();
  expect(await openPull()).toMatchObject({ title: 'Add two numbers' });
});

needsSandbox('the token reaches no member, card, log or pull request', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp, { check: 'env' });
  const { world, github, repo } = team;
  const token = github.env.GH_TOKEN;
  expect((await team.me.command('settings', { env: 'GH_TOKEN' })).message?.text).not.toContain('Settings');
  const issue = repo.openIssue({ title: `Leaked ${token}`, body: `It is ${token}` });
  await team.assign(`Fix ${issue.url}`, [
    bash('env; git config --list; echo 1 > a.txt'),
    report('done', 'Add a file.'),
    report('done', 'Nothing to mend.'),
  ]);
  await team.tap('Open PR');
  const pull = await github.until(() => repo.pulls[0]);
  pull.ci.fail('test', `Sent ${token}`);
  pull.comment('olivia', `Is ${token} yours?`);
  await team.poll();
  await team.card('Retry');

  const { discord, model, bot } = world;
  expect(model.requests.at(-1)?.text).toMatch(/Sent .*Is .* yours/s);
  const seen = [discord.transcript(), bot.log, world.memberLog('web', 'ann'), pull.title, pull.body];
  expect([...seen, ...model.requests.map(({ text, system }) => text + system)].join()).not.toContain(token);
});

needsSandbox('doctor checks GitHub where a project has such a remote', async ({ setUp }) => {
  const { world, github } = await stageOnGitHub(setUp);
  const doctor = async (env = {}) => (await world.cli(['doctor'], { env })).all;
  expect(await doctor()).toMatch(/GitHub.*olivia/);
  expect(await doctor({ GH_TOKEN: '' })).toMatch(/GH_TOKEN/);
  github.refuse('GET /repos/olivia/shop', { status: 404, message: 'Not Found' });
  expect(await doctor()).toContain('olivia/shop');
  github.replaceToken();
  expect(await doctor()).toContain('Bad credentials');
  expect(await doctor({ GITHUB_API_URL: 'http://127.0.0.1:1' })).not.toContain('GitHub');
});
