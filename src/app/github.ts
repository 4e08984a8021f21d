import { checkStatusOf } from '../core/checks/record.ts';
import type { Outcome } from '../core/outcomes/record.ts';
import type { Language } from '../core/values.ts';
import type { PullRequestDeps } from '../github/deps.ts';
import type { GitHub } from '../github/github.ts';
import { createGitHub } from '../github/github.ts';
import { WORDING } from '../language/wording.ts';
import type { Clock } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';
import type { Secrets } from '../system/secrets.ts';
import { createRemotes } from '../workspace/remotes/remotes.ts';
import type { WorkspaceContext } from '../workspace/repository.ts';
import type { Configuration } from './settings/load.ts';
export function githubOf({ settings, env, paths }: Configuration, secrets: Secrets, clock?: Clock): GitHub {
  return createGitHub({
    env: { ...env, GH_TOKEN: settings.GH_TOKEN },
    home: paths.home,
    apiUrl: settings.GITHUB_API_URL,
    secrets,
    clock,
  });
}

export function pullRequestDepsOf(
  deps: Configuration & WorkspaceContext & { clock: Clock; logger: Logger },
): PullRequestDeps {
  const { secrets, paths, clock, logger, describeError } = deps;
  return {
    github: githubOf(deps, secrets, clock),
    remotes: createRemotes(deps),
    clock,
    logger,
    uploadsFolder: paths.uploads,
    mask: secrets.mask,
    describeError,
    describeChecks,
  };
}

function describeChecks({ verdict, review, flags }: Outcome, language: Language): string[] {
  const { outcomes, pullRequests: words } = WORDING[language];
  return [
    words.checks[checkStatusOf(verdict)](verdict?.check ?? '', verdict?.commit.slice(0, 7) ?? ''),
    ...(review
      ? [words.reviews[review.verdict](review.by), ...(review.verdict === 'changes' ? review.findings : [])]
      : []),
    ...flags.map(({ kind, items }) => `${outcomes.flags[kind]} ${items.join(', ')}`),
  ];
}
