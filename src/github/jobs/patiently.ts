import pRetry from 'p-retry';
import { backOff } from '../../core/limits.ts';
import { sleep } from '../../system/clock.ts';
import type { PullRequestDeps } from '../deps.ts';
import { GitHubOutage, GitHubRateLimit } from '../errors.ts';

const OUTAGE_TRIES = 5;

/** Waits out a rate limit, and a short outage. Anything else is thrown. */
export async function patiently<T>(
  { clock }: PullRequestDeps,
  signal: AbortSignal,
  request: () => Promise<T>,
): Promise<T> {
  return pRetry(request, {
    retries: OUTAGE_TRIES,
    minTimeout: 0,
    signal,
    async shouldRetry({ error, attemptNumber }) {
      if (!(error instanceof GitHubRateLimit || error instanceof GitHubOutage)) return false;
      await sleep(
        clock,
        error instanceof GitHubRateLimit ? error.notBefore - clock.now() : backOff(attemptNumber),
        signal,
      );
      return true;
    },
  });
}
