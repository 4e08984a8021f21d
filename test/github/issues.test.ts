import { expect } from 'vitest';
import { test } from './setup.ts';

test('a long thread gives its newest comments, cut short', async ({ github, client, repo, signal }) => {
  const issue = repo.openIssue({ title: 'It crashes', by: 'sam' });
  for (let n = 1; n < 205; n++) issue.comment('sam', `Comment ${n}`);
  issue.comment('kim', '长'.repeat(9000));

  const [link] = client.linksIn(`Please fix ${issue.url}.`);
  expect(link).toEqual({ repository: repo.id, number: 1 });
  const read = await client.readIssue(repo.id, 1, signal);
  expect(read).toMatchObject({ title: 'It crashes', body: '', author: 'sam', state: 'open', omittedComments: 185 });
  expect(read.comments.at(0)?.text).toBe('Comment 186');
  expect(read.comments.at(-1)?.text).toHaveLength(2000);
  expect(github.requests('/comments').map(({ query }) => query.get('page'))).toEqual(['2', '3']);
  await expect(client.readIssue(repo.id, 2, signal)).rejects.toMatchObject({ status: 404, message: 'Not Found' });
});

test('a pull request from a fork says where its branch is', async ({ client, repo, signal }) => {
  const fork = repo.fork('sam');
  const headCommit = fork.commit('idea', { 'idea.txt': 'Yes\n' });
  const pull = repo.openPull({ title: 'An idea', by: 'sam', from: fork, branch: 'idea' });

  expect((await client.readIssue(repo.id, pull.number, signal)).pullRequest).toEqual({
    headBranch: 'idea',
    headRepository: fork.id,
    headCommit,
    baseBranch: 'main',
    maintainersCanPush: true,
  });
  expect(await client.readRepository(fork.id, signal)).toEqual({
    repository: fork.id,
    parent: repo.id,
    defaultBranch: 'main',
    canPush: false,
  });
});
