import type { Failures, JobBase } from '../jobs.ts';
import type { State } from '../state.ts';
import { ofEach } from '../teams/queries.ts';
import type { Team } from '../teams/record.ts';
import type { PullRequest } from './record.ts';

type Asked =
  /** Polls GitHub, and submits `pr-read` or `pr-unreadable` whenever the answer is news. */
  | { kind: 'follow-pr' }
  /** Merges exactly `head`, and submits `pr-merge-ended`. */
  | { kind: 'merge-pr'; head: string };

export type PullRequestJob = JobBase & { team: Team; pullRequest: PullRequest } & Asked;

export const PULL_REQUEST_FAILURES: Failures<PullRequestJob> = {
  'follow-pr': () => undefined,
  'merge-pr': ({ pullRequest, head }, refusal) => ({
    type: 'pr-merge-ended',
    pullRequest: pullRequest.id,
    head,
    refusal,
  }),
};

export function pullRequestJobs(state: State): PullRequestJob[] {
  return ofEach(state, state.pullRequests, (pullRequest, team): PullRequestJob[] => {
    const { id, pushed, merging: head } = pullRequest;
    const job = { queue: id, team, pullRequest };
    return [
      head
        ? { ...job, kind: 'merge-pr', id: `merge:${id}`, head }
        : { ...job, kind: 'follow-pr', id: `follow:${id}:${pushed}` },
    ];
  });
}
