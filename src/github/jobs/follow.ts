import { isDeepStrictEqual } from 'node:util';
import { MINUTE, SECOND } from '../../core/limits.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { PullRequest, Reading } from '../../core/pull-requests/record.ts';
import { asStored } from '../../core/transaction.ts';
import { sleep } from '../../system/clock.ts';
import type { PullRequestDeps } from '../deps.ts';
import { repositoryNamed } from '../deps.ts';
import { GitHubOutage, GitHubRateLimit, GitHubRefusal } from '../errors.ts';
import type { Feedback } from '../types.ts';
import { catchUpWithMerge } from './merge.ts';

/** An answer that has not changed is free, so only a pull request that nobody is waiting on is asked about less. */
const POLL = { whileCiRuns: 30 * SECOND, otherwise: MINUTE };
/** For this long after a push, GitHub may give the old head, or no CI where there will be some. */
const SETTLING_MS = 2 * MINUTE;
const MOST = { failures: 3, comments: 50 };

type Context = JobContext<JobOf<'follow-pr'>>;

export async function followPullRequest(
  deps: PullRequestDeps,
  _job: JobOf<'follow-pr'>,
  context: Context,
): Promise<void> {
  const { github, clock, logger } = deps;
  const { submit, signal } = context;
  const firstSeen = new Map<string, number>();
  const outputs = new Map<number, string>();

  async function read({ place, replaced, handled, latest }: PullRequest): Promise<Reading | undefined> {
    const repository = repositoryNamed(place.repository);
    const found = await github.readPullRequest(repository, place.number, signal);
    const { state, headCommit: head, baseBranch: base, ci, isDraft, unverifiedAuthors: unverified } = found;
    if (found.mergeCommit)
      await catchUpWithMerge(deps, context.current(), { head, mergeCommit: found.mergeCommit }, submit);
    // What is known of a head outlasts a restart, and GitHub's working it out again whenever the base moves.
    // Otherwise the pull request would turn green, and notify, each time.
    const known = latest?.head === head && latest.ci !== 'pending' ? latest : undefined;
    const isSettling = !known && clock.now() - firstSeen.getOrInsert(head, clock.now()) < SETTLING_MS;
    if (state === 'open' && head === replaced && isSettling) return undefined;

    const failures = [];
    for (const job of state === 'open' ? ci.failed.slice(0, MOST.failures) : []) {
      const output = outputs.get(job.id) ?? (await github.failureOutput(repository, job, signal));
      outputs.set(job.id, output);
      failures.push({ name: job.name, output });
    }
    const conflicts = found.conflicts === 'unknown' ? known?.conflicts : found.conflicts === 'yes';
    const isUnknown = (ci.state === 'none' && isSettling) || (conflicts === undefined && ci.state !== 'failed');
    const comments = found.feedback.filter((given) => isRequest(given) && !handled.includes(given.id));
    return {
      ...{ state, head, base, failures, isDraft, unverified },
      ci: isUnknown ? 'pending' : ci.state,
      conflicts: conflicts ?? false,
      comments: comments.slice(0, MOST.comments).map((given) => commentOf(given, deps)),
    };
  }

  async function poll(): Promise<number> {
    const { pullRequest } = context.current();
    const { id, latest, refusal } = pullRequest;
    try {
      const reading = await read(pullRequest);
      if (reading && (refusal || !isDeepStrictEqual(asStored(reading), latest)))
        await submit({ type: 'pr-read', pullRequest: id, reading: asStored(reading) });
      return !reading || reading.ci === 'pending' ? POLL.whileCiRuns : POLL.otherwise;
    } catch (error) {
      if (error instanceof GitHubRateLimit) return error.notBefore - clock.now();
      if (error instanceof GitHubOutage) logger.warn({ reason: error.message }, 'GitHub will be asked again');
      else if (!(error instanceof GitHubRefusal)) throw error;
      else if (error.message !== refusal)
        await submit({ type: 'pr-unreadable', pullRequest: id, detail: error.message });
      return POLL.otherwise;
    }
  }

  while (!signal.aborted) await sleep(clock, await poll(), signal);
}

/** "Looks good" asks for nothing. */
function isRequest(feedback: Feedback): boolean {
  return feedback.kind !== 'review' || feedback.verdict !== 'approved';
}

function commentOf(feedback: Feedback, { mask }: PullRequestDeps): Reading['comments'][number] {
  const { id, author, text } = feedback;
  const place =
    feedback.kind === 'review-comment' ? [feedback.path, feedback.line].filter(Boolean).join(':') : undefined;
  return { id, author, place, text: mask(text) };
}
