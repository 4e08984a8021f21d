import type { Handlers } from '../core/ports.ts';
import type { PullRequestDeps } from './deps.ts';
import { repositoryNamed } from './deps.ts';
import { followPullRequest } from './jobs/follow.ts';
import { openOnGitHub } from './jobs/open.ts';
import { patiently } from './jobs/patiently.ts';
export function createGitHubHandlers(deps: PullRequestDeps): Handlers<'open-pr' | 'follow-pr' | 'merge-pr'> {
  return {
    'open-pr': openOnGitHub.bind(undefined, deps),
    'follow-pr': followPullRequest.bind(undefined, deps),
    async 'merge-pr'({ pullRequest: { id, place }, head }, { submit, signal }) {
      await patiently(deps, signal, () =>
        deps.github.mergePullRequest(repositoryNamed(place.repository), place.number, head, signal),
      );
      await submit({ type: 'pr-merge-ended', pullRequest: id, head });
    },
  };
}
