import type { Handlers } from '../core/ports.ts';
import type { PullRequestDeps } from './deps.ts';
import { followPullRequest } from './jobs/follow.ts';
import { mergeOnGitHub } from './jobs/merge.ts';
import { openOnGitHub } from './jobs/open.ts';

export function createGitHubHandlers(deps: PullRequestDeps): Handlers<'open-pr' | 'follow-pr' | 'merge-pr'> {
  return {
    'open-pr': openOnGitHub.bind(undefined, deps),
    'follow-pr': followPullRequest.bind(undefined, deps),
    'merge-pr': mergeOnGitHub.bind(undefined, deps),
  };
}
