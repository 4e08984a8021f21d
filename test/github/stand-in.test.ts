import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { GIT_ENV } from '../rig/github/bare-repository.ts';
import { createProject } from '../rig/project.ts';
import { test } from './setup.ts';

const gitIn =
  (cwd: string) =>
  async (...args: string[]) =>
    (await execa('git', args, { cwd, env: GIT_ENV, extendEnv: false })).stdout;

test('real git fetches and pushes, and a pull request follows', async ({ github, client, home }) => {
  const project = createProject(join(home, 'app'), { 'a.txt': 'A\n' }, GIT_ENV);
  const repo = github.createRepo('olivia/app', { from: project.path });
  repo.addAsRemote(project.path);
  const git = gitIn(project.path);
  expect(await client.repositoryOf(await git('remote', 'get-url', 'origin'))).toEqual(repo.id);

  project.commit({ 'b.txt': 'B\n' });
  await git('push', 'origin', 'HEAD:refs/heads/fix');
  const pull = repo.openPull({ title: 'Add B', branch: 'fix' });
  await git('commit', '--amend', '--message', 'Reworded');
  const pushed = github.until(() => repo.pushes[1]);
  await git('push', '--force', 'origin', 'HEAD:fix');
  expect(await pushed).toMatchObject({ branch: 'fix', after: pull.head });
  expect(repo.pushes.map(({ forced }) => forced)).toEqual([false, true]);

  const merge = pull.merge();
  await git('fetch', 'origin', 'main', 'refs/pull/1/head:theirs');
  expect(await git('rev-parse', 'origin/main', 'theirs')).toBe(`${merge}\n${project.git('rev-parse', 'HEAD')}`);
  await expect(git('push', 'origin', 'origin/main:refs/pull/1/head')).rejects.toThrow('hidden ref');
});

test("someone's fork takes pushes only to a branch that invites maintainers", async ({ repo, home }) => {
  const fork = repo.fork('sam');
  fork.commit('idea', { 'idea.txt': 'Yes\n' });
  const git = gitIn(home);
  await git('clone', '--branch=idea', fork.cloneUrl, '.');
  await git('commit', '--allow-empty', '--message', 'Help');
  await expect(git('push')).rejects.toThrow('Permission to sam/app.git denied to olivia.');

  const pull = repo.openPull({ title: 'An idea', by: 'sam', from: fork, branch: 'idea' });
  await git('push');
  expect(pull.head).toBe(await git('rev-parse', 'HEAD'));
  await expect(git('push', 'origin', 'HEAD:main')).rejects.toThrow('rejected');
});

test('what departs from the description is a violation', async ({ github, repo }) => {
  const { GH_TOKEN, GITHUB_API_URL } = github.env;
  const headers = { authorization: `Bearer ${GH_TOKEN}`, 'content-type': 'application/json' };
  const send = (method: string, path: string, body?: object) =>
    fetch(`${GITHUB_API_URL}/repos/${repo.fullName}${path}`, { method, headers, body: JSON.stringify(body) });

  await send('GET', '/pulls?state=merged&colour=red');
  await send('PUT', '/pulls/1/merge', { merge_method: 'octopus', force: true });
  await send('POST', '/issues/1/comments', { body: 'Hello' });
  repo.openIssue({ title: 7 as never });
  await send('GET', '/issues/1');
  expect(
    github
      .violations()
      .splice(0)
      .map((violation) => violation.split(': ')[1]),
  ).toEqual([
    'state must be equal to one of the allowed values',
    'unknown parameter colour',
    'unknown field force',
    'body/merge_method must be equal to one of the allowed values',
    'the stand-in has no such route',
    'response/title must be string',
  ]);
});
