import type { JobContext, JobOf } from '../../core/ports.ts';
import { messageOf } from '../../system/errors.ts';
import { type PullRequestDeps, repositoryNamed } from '../deps.ts';
import { patiently } from './patiently.ts';

export async function mergeOnGitHub(
  deps: PullRequestDeps,
  job: JobOf<'merge-pr'>,
  { submit, signal }: JobContext,
): Promise<void> {
  const { pullRequest, head } = job;
  const { repository, number } = pullRequest.place;
  const { mergeCommit } = await patiently(deps, signal, () =>
    deps.github.mergePullRequest(repositoryNamed(repository), number, head, signal),
  );
  await catchUpWithMerge(deps, job, { head, mergeCommit }, submit);
  await submit({ type: 'pr-merge-ended', pullRequest: pullRequest.id, head });
}

/** It is merged whether or not the project can be told, so a failure here is only logged. */
export async function catchUpWithMerge(
  { remotes, logger }: PullRequestDeps,
  { team, pullRequest }: JobOf<'merge-pr' | 'follow-pr'>,
  merge: { head: string; mergeCommit: string },
  submit: JobContext['submit'],
): Promise<void> {
  await remotes
    .noteMerged(team, pullRequest.place, merge, submit)
    .catch((error) => logger.warn({ reason: messageOf(error) }, 'could not fetch a merged pull request'));
}
