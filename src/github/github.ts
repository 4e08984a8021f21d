import { type Clock, systemClock } from '../system/clock.ts';
import type { Environment } from '../system/environment.ts';
import type { Secrets } from '../system/secrets.ts';
import { linksIn, repositoryOf, siteOf } from './addresses.ts';
import type { Client } from './client.ts';
import { createToken } from './token.ts';
import type { IssueLink, Repository } from './types.ts';

export interface GitHubDeps {
  env: Environment;
  home: string;
  /** `GITHUB_API_URL`, if it is set. */
  apiUrl?: string;
  secrets: Secrets;
  clock?: Clock;
}

export interface GitHub extends Client {
  /** The repository that a git remote names, if it is on the host that the API serves. */
  repositoryOf(remoteUrl: string): Promise<Repository | undefined>;
  /** The links to that host's issues and pull requests. */
  linksIn(text: string): IssueLink[];
  /** Whether there is a token. GitHub is not asked whether it is good. */
  isSignedIn(): Promise<boolean>;
}

export function createGitHub(deps: GitHubDeps): GitHub {
  const { apiUrl = 'https://api.github.com', secrets, clock = systemClock } = deps;
  const site = siteOf(apiUrl);
  const token = createToken(site.host, deps);
  let client: Promise<Client> | undefined;

  /** A bot that never calls GitHub never loads Octokit or the schemas. */
  function load(): Promise<Client> {
    client ??= import('./client.ts').then(({ createClient }) => createClient(apiUrl, token, secrets, clock));
    return client;
  }

  return {
    repositoryOf: (remoteUrl) => repositoryOf(remoteUrl, site, deps),
    linksIn: (text) => linksIn(text, site),
    isSignedIn: async () => (await token.get()) !== undefined,
    signedInAs: async (...args) => (await load()).signedInAs(...args),
    readRepository: async (...args) => (await load()).readRepository(...args),
    readIssue: async (...args) => (await load()).readIssue(...args),
    openPullRequest: async (...args) => (await load()).openPullRequest(...args),
    readPullRequest: async (...args) => (await load()).readPullRequest(...args),
    failureOutput: async (...args) => (await load()).failureOutput(...args),
    mergePullRequest: async (...args) => (await load()).mergePullRequest(...args),
  };
}
