import { describe, expect } from 'vitest';
import { GitHubOutage } from '../../src/github/errors.ts';
import type { Repo } from '../rig/github/repo.ts';
import { test } from './setup.ts';

const requestFor = (repo: Repo, from = repo) => ({
  repository: repo.id,
  head: { owner: from.owner, branch: 'team/web/1', commit: from.commit('team/web/1', { 'new.txt': 'New\n' }) },
  base: 'main',
  title: 'Add a file',
  body: 'It was missing.',
});

describe('opening', () => {
  test('from a fork makes one, though an answer is lost or it is merged', async ({ github, client, signal }) => {
    const upstream = github.createRepo('acme/app');
    const request = { ...requestFor(upstream, upstream.fork()), body: `Use ${github.env.GH_TOKEN}` };
    github.refuse('POST', { status: 'reset', afterStoring: true });
    await expect(client.openPullRequest(request, signal)).rejects.toThrow(GitHubOutage);

    const opened = { number: 1, url: `${upstream.url}/pull/1` };
    expect(await client.openPullRequest(request, signal)).toEqual(opened);
    upstream.pulls[0]?.merge('squash');
    expect(await client.openPullRequest(request, signal)).toEqual(opened);
    expect(upstream.pulls.map(({ body }) => body)).toEqual(['Use [masked]']);
  });

  test('makes one when two attempts overlap', async ({ github, client, repo, signal }) => {
    const request = requestFor(repo);
    const held = github.hold('POST');
    const slow = client.openPullRequest(request, signal);
    await held.reached;
    const quick = await client.openPullRequest(request, signal);
    held.release();
    expect(await slow).toEqual(quick);
  });

  test('is refused with the details', async ({ client, repo, signal }) => {
    const request = requestFor(repo);
    await expect(client.openPullRequest({ ...request, base: 'gone' }, signal)).rejects.toThrow(
      'Validation Failed: base invalid',
    );
    repo.moveBranch('main', request.head.commit);
    await expect(client.openPullRequest(request, signal)).rejects.toThrow(
      'Validation Failed: No commits between main and team/web/1',
    );
  });
});

describe('reading', () => {
  test('follows what stands in the way of a merge', async ({ client, repo, pull, signal }) => {
    const read = () => client.readPullRequest(repo.id, pull.number, signal);
    expect(await read()).toMatchObject({ state: 'open', conflicts: 'no', obstacle: undefined, mergeCommit: undefined });
    pull.blockedBy = 'A review is required.';
    expect(await read()).toMatchObject({ obstacle: 'blocked' });
    repo.commit('main', { 'README.md': 'Otherwise\n' });
    pull.isComputing = true;
    expect(await read()).toMatchObject({ conflicts: 'unknown', obstacle: 'unknown' });
    pull.isComputing = false;
    expect(await read()).toMatchObject({ conflicts: 'yes', obstacle: 'conflict' });
    pull.close();
    expect(await read()).toMatchObject({ state: 'closed', obstacle: undefined });
  });

  test('gives only what people with write access have asked for', async ({ github, client, repo, pull, signal }) => {
    const onLine = (body: string) => [{ path: 'README.md', line: 1, body }];
    repo.setPermission('kim', 'maintain');
    repo.setPermission('tom', 'triage');
    repo.setPermission('lint[bot]', 'write');
    pull.review('kim', 'CHANGES_REQUESTED', 'Nearly', onLine('Spell it out'));
    pull.review('kim', 'APPROVED');
    pull.review('kim', 'DISMISSED', 'Withdrawn', onLine('Withdrawn'));
    pull.review(github.login, 'PENDING', 'Unsent', onLine('Unsent'));
    pull.review('tom', 'COMMENTED', 'A reader', onLine('A reader'));
    pull.comment('lint[bot]', 'A bot');
    pull.comment('stranger', 'A stranger');
    pull.comment('kim', 'And the docs');

    expect((await client.readPullRequest(repo.id, pull.number, signal)).feedback).toMatchObject([
      { kind: 'review', author: 'kim', text: 'Nearly', verdict: 'changes-requested' },
      { kind: 'review-comment', text: 'Spell it out', path: 'README.md', line: 1 },
      { kind: 'comment', text: 'And the docs' },
    ]);
    repo.setPermission('kim', 'read');
    expect((await client.readPullRequest(repo.id, pull.number, signal)).feedback).toEqual([]);
  });

  test('names those whose access GitHub will not tell, and asks once', async ({ github, client, signal }) => {
    const upstream = github.createRepo('ada/app');
    await client.openPullRequest(requestFor(upstream, upstream.fork()), signal);
    for (const login of ['ada', 'kim']) upstream.pulls[0]?.comment(login, 'Add a test');

    await client.readPullRequest(upstream.id, 1, signal);
    const read = await client.readPullRequest(upstream.id, 1, signal);
    expect(read).toMatchObject({ feedback: [{ author: 'ada' }], unverifiedAuthors: ['kim'] });
    expect(github.requests('/permission')).toHaveLength(2);
  });

  test('costs only 304s until something changes, even past a full page', async ({ github, client, pull, signal }) => {
    const read = () => client.readPullRequest(pull.repo.id, pull.number, signal);
    pull.ci.pass();
    for (let n = 1; n <= 100; n++) pull.comment(github.login, `Comment ${n}`);
    const first = await read();
    const count = github.requests().length;

    expect(await read()).toEqual(first);
    expect(
      github
        .requests()
        .slice(count)
        .map(({ status }) => status),
    ).toEqual(Array(count).fill(304));
    pull.comment(github.login, 'One more');
    expect((await read()).feedback.at(-1)?.text).toBe('One more');
  });
});

describe('merging', () => {
  test('uses an allowed method, once, though an answer is lost', async ({ github, client, repo, pull, signal }) => {
    const merge = () => client.mergePullRequest(repo.id, pull.number, pull.head, signal);
    repo.mergeMethods = ['squash'];
    github.refuse('PUT', { afterStoring: true });
    await expect(merge()).rejects.toThrow(GitHubOutage);

    expect(await merge()).toEqual({ mergeCommit: repo.tip() });
    expect(github.requests('PUT')).toHaveLength(1);
    expect(repo.bare.git('show', 'main:README.md')).toBe('Fixed');
    const read = await client.readPullRequest(repo.id, pull.number, signal);
    expect(read).toMatchObject({ state: 'merged', mergeCommit: repo.tip() });
  });

  test("tries the next method if the branch's rules forbid one", async ({ github, client, repo, pull, signal }) => {
    github.refuse('PUT', { status: 405, message: 'Merge commits are not allowed on this repository.' });
    await client.mergePullRequest(repo.id, pull.number, pull.head, signal);
    expect(pull.merged?.method).toBe('squash');
  });

  test('takes no other head than the one given', async ({ client, repo, pull, signal }) => {
    const approved = pull.head;
    const merge = () => client.mergePullRequest(repo.id, pull.number, approved, signal);
    pull.blockedBy = 'At least 1 approving review is required by reviewers with write access.';
    await expect(merge()).rejects.toMatchObject({ status: 405, message: pull.blockedBy });
    repo.commit('fix', { 'more.txt': 'More\n' });
    await expect(merge()).rejects.toMatchObject({ status: 409 });
    pull.merge();
    await expect(merge()).rejects.toMatchObject({ status: 409 });
  });
});
