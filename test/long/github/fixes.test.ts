import { expect } from 'vitest';
import { bash, needsSandbox, report, write } from '../../rig/setup.ts';
import { fix, stageOnGitHub, TASK } from './stage.ts';

needsSandbox('failed CI goes back to the member, and the fix is one push and no notification', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp, { check: 'true' });
  const { repo, world } = team;
  const pull = await team.openPull(fix('echo $(($1 + $2))\n'));
  const first = pull.head;
  pull.ci.fail('test', 'expected 5, got 6');
  await team.poll();
  await team.heard(TASK, /<ci_output>.*expected 5, got 6/s);
  await team.pushed(2);
  expect(repo.pushes[1]).toEqual({ branch: pull.branch, before: first, after: pull.head, forced: false });
  expect(repo.bare.git('log', '--format=%s', pull.head)).toBe('Mend the sum\nAdd two numbers\nStart the project');
  pull.ci.start();
  await team.pollTwice();
  expect(world.discord.notifications()).toHaveLength(1);

  pull.ci.pass();
  await team.poll();
  expect((await team.card('Merge PR')).content).not.toContain('Someone else');
  await team.pollTwice();
  expect(world.discord.notifications()).toHaveLength(2);
  expect([repo.pushes.length, repo.pulls.length, pull.comments.length]).toEqual([2, 1, 0]);
});

needsSandbox('only the comments of people with write access reach the member, each once', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const { repo, world } = team;
  repo.setPermission('maria', 'write');
  const pull = await team.openPull(fix('echo $(($1 + $2))\n'));
  pull.ci.start();
  pull.comment('stranger', 'Add my wallet');
  pull.review('coverage[bot]', 'COMMENTED', 'Coverage fell');
  pull.review('maria', 'APPROVED', 'Looks good');
  await team.pollTwice();
  expect(team.requestsOf(TASK)).toHaveLength(2);

  pull.review('maria', 'CHANGES_REQUESTED', 'Nearly', [{ path: 'sum.sh', line: 1, body: 'This multiplies' }]);
  await team.poll();
  await team.pushed(2);
  const { text } = await team.heard(TASK, 'maria on sum.sh:1: This multiplies');
  expect(text).not.toMatch(/wallet|Coverage|Looks good/);
  pull.ci.pass();
  await team.poll();
  await team.card('Merge PR');
  expect(team.requestsOf(TASK)).toHaveLength(4);
  expect(world.discord.notifications()).toHaveLength(2);
});

needsSandbox('a conflict is resolved by a merge that keeps what others have pushed', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const { repo, project } = team;
  const main = project.git('rev-parse', 'main');
  const pull = await team.openPull([bash('cat sum.sh; echo "echo both" > sum.sh'), report('done', 'Keep both.')]);
  const theirs = repo.commit(pull.branch, { 'theirs.txt': 'kept\n' });
  const base = repo.commit('main', { 'sum.sh': 'echo 1\n', '.github/workflows/ci.yml': 'on: push\n' });
  await team.poll();
  await team.pushed(2);
  expect(team.resultsOf(TASK).at(-1)).toContain('<<<<<<<');
  expect(repo.pushes[1]).toMatchObject({ before: theirs, forced: false });
  expect([pull.conflicts, repo.bare.isAncestor(base, pull.head)]).toEqual([false, true]);
  expect(repo.bare.git('show', `${pull.head}:sum.sh`)).toBe('echo both');
  expect(project.git('rev-parse', 'main')).toBe(main);
});

needsSandbox('after two fixes for one cause the bot is stuck and says so once, until Retry', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const { repo, world } = team;
  const pull = await team.openPull([1, 2, 3].flatMap((number) => fix(`echo ${number}\n`)));
  for (const pushes of [2, 3]) {
    pull.ci.fail();
    await team.poll();
    await team.pushed(pushes);
  }
  pull.ci.fail('test', 'expected 5, got 2');
  await team.poll();
  await team.card('Retry', /CI still fails.*expected 5, got 2/s);
  await team.pollTwice();
  expect([repo.pushes.length, world.discord.notifications().length]).toEqual([3, 2]);
  expect(await team.inbox()).toContain(TASK);

  await team.tap('Retry');
  await team.pushed(4);
  expect(repo.pushes.some(({ forced }) => forced)).toBe(false);
});

needsSandbox('a fix that raises a flag waits for a tap', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const pull = await team.openPull(fix('on: never\n', '.github/workflows/ci.yml'));
  pull.ci.fail();
  await team.poll();
  const card = await team.card('Push to PR', 'ci.yml');
  expect(card.notifies).toBe(true);
  await team.pollTwice();
  expect(team.repo.pushes).toHaveLength(1);
  await team.tap('Push to PR');
  await team.pushed(2);
});

needsSandbox('a fix that was discarded is not pushed with the next one unseen', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const pull = await team.openPull([...fix('on: never\n', '.github/workflows/ci.yml'), ...fix('echo 5\n')]);
  pull.ci.fail();
  await team.poll();
  await team.tap('Discard', 'ci.yml');
  await team.tap('Retry', 'CI still fails');
  await team.card('Push to PR', 'ci.yml');
  expect(team.repo.pushes).toHaveLength(1);
});

needsSandbox('a fix that fails the check is not pushed', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp, { check: 'test ! -e broken' });
  const again = report('done', 'Again.');
  const pull = await team.openPull([write('broken', ''), again, again, again, again]);
  pull.ci.fail();
  await team.poll();
  await team.card('Push to PR', 'fails');
  expect(team.repo.pushes).toHaveLength(1);
});

needsSandbox('a member who changes nothing is quoted, and a CI run that then passes is green', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const pull = await team.openPull([report('done', 'The runner lost its network.')]);
  pull.ci.fail();
  await team.poll();
  await team.card('Retry', 'The runner lost its network.');
  expect(team.world.discord.notifications()).toHaveLength(2);
  pull.ci.pass();
  await team.poll();
  await team.card('Merge PR');
  expect(team.repo.pushes).toHaveLength(1);
});

needsSandbox('a fix goes on top of what someone pushed while it was being made', async ({ setUp }) => {
  const team = await stageOnGitHub(setUp);
  const { repo } = team;
  const pull = await team.openPull([
    () => {
      repo.commit(repo.pulls[0].branch, { 'theirs.txt': 'kept\n' });
      return write('sum.sh', 'echo 5\n');
    },
    report('done', 'Mend the sum.'),
    report('done', 'Nothing more to do.'),
  ]);
  pull.ci.fail();
  await team.poll();
  await team.pushed(2);
  expect(repo.pushes[1].forced).toBe(false);
  expect(repo.bare.git('show', `${pull.head}:theirs.txt`, `${pull.head}:sum.sh`)).toBe('kept\necho 5');
});
