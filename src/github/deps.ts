import type { Outcome } from '../core/outcomes/record.ts';
import type { DescribeError, Remote, Remotes } from '../core/ports.ts';
import type { Language } from '../core/values.ts';
import type { Clock } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';
import type { GitHub } from './github.ts';
import type { Repository } from './types.ts';
export interface PullRequestDeps {
  github: GitHub;
  remotes: Remotes;
  clock: Clock;
  logger: Logger;
  uploadsFolder: string;
  mask(text: string): string;
  describeError: DescribeError;
  /** What a pull request's text says of the check and the review. */
  describeChecks(outcome: Outcome, language: Language): string[];
}

export function nameOf({ owner, name }: Repository): string {
  return `${owner}/${name}`;
}

export function repositoryNamed(fullName: string): Repository {
  const [owner = '', name = ''] = fullName.split('/');
  return { owner, name };
}

/** The project's remotes that are on GitHub. There are none without a token. */
export async function remotesOnGitHub(
  { github }: PullRequestDeps,
  remotes: Remote[],
): Promise<(Remote & { repository: Repository })[]> {
  const found = await Promise.all(
    remotes.map(async (remote) => ({ ...remote, repository: await github.repositoryOf(remote.url) })),
  );
  const onGitHub = found.flatMap(({ repository, ...remote }) => (repository ? { ...remote, repository } : []));
  return onGitHub.length > 0 && (await github.isSignedIn()) ? onGitHub : [];
}
