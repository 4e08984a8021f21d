import { join } from 'node:path';
import { expect } from 'vitest';
import { GitHubOutage, GitHubRateLimit, GitHubRefusal } from '../../src/github/errors.ts';
import { createGitHub } from '../../src/github/github.ts';
import { createSecrets } from '../../src/system/secrets.ts';
import { writeFiles } from '../rig/project.ts';
import { test } from './setup.ts';

test("without GH_TOKEN, gh's login is used, masked, and read again when it changes", async ({
  github,
  home,
  signal,
}) => {
  const { GH_TOKEN, GITHUB_API_URL: apiUrl } = github.env;
  const secrets = createSecrets();
  const client = createGitHub({ env: { PATH: join(home, 'bin') }, home, apiUrl, secrets });
  const signIn = (token: string) =>
    writeFiles(home, {
      'bin/gh': `#!/bin/sh\n[ "$*" = "auth token --hostname ${new URL(apiUrl).host}" ] && echo ${token}`,
    });

  expect(await client.isSignedIn()).toBe(false);
  await expect(client.signedInAs(signal)).rejects.toMatchObject({ status: 401 });
  expect(github.requests()).toEqual([]);

  signIn(GH_TOKEN);
  expect(await client.signedInAs(signal)).toBe(github.login);
  expect(secrets.mask(GH_TOKEN)).toBe('[masked]');

  signIn(github.replaceToken());
  expect(await client.signedInAs(signal)).toBe(github.login);
  expect(github.requests().map(({ status }) => status)).toEqual([200, 401, 200]);
});

test("a refusal has GitHub's words, and is not an outage", async ({ github, client, signal }) => {
  github.refuse('/user', { status: 502 });
  await expect(client.signedInAs(signal)).rejects.toThrow(GitHubOutage);
  github.refuse('/user', { status: 'reset' });
  await expect(client.signedInAs(signal)).rejects.toThrow(GitHubOutage);
  github.refuse('/user', { status: 200, message: 'Sign in to this network' });
  await expect(client.signedInAs(signal)).rejects.toThrow(GitHubOutage);
  github.replaceToken();
  await expect(client.signedInAs(signal)).rejects.toEqual(new GitHubRefusal(401, 'Bad credentials'));
});

test.for(['primary', 'secondary'] as const)(
  'a %s limit stops all requests',
  async (kind, { github, client, signal }) => {
    github.rateLimit('/user', kind, 600);
    const limit = await client.signedInAs(signal).catch((error) => error);
    expect(limit).toBeInstanceOf(GitHubRateLimit);
    expect(limit.notBefore - github.now()).toBeGreaterThan(590_000);

    await expect(client.readRepository({ owner: 'a', name: 'b' }, signal)).rejects.toThrow(GitHubRateLimit);
    expect(github.requests()).toHaveLength(1);
    github.advance(601_000);
    expect(await client.signedInAs(signal)).toBe(github.login);
  },
);

test('an abort ends a request with its own reason', async ({ github, client }) => {
  const held = github.hold('/user');
  const job = new AbortController();
  const answer = client.signedInAs(job.signal);
  await held.reached;
  job.abort(new Error('Cancelled'));
  await expect(answer).rejects.toBe(job.signal.reason);
});
