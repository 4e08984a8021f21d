import { slug } from '../parse-input.ts';
import type { State } from '../state.ts';
import type { Task } from '../tasks/record.ts';
import type { Team } from '../teams/record.ts';
import type { PullRequestPlace } from '../values.ts';
import type { PullRequest } from './record.ts';
/** The pull request that the work on one of a team's branches is for. */
export function pullRequestOn(
  { pullRequests }: State,
  team: string,
  branch: string | undefined,
): PullRequest | undefined {
  return Object.values(pullRequests).find((followed) => followed.team === team && followed.branch === branch);
}

/**
 * Has a task work from a copy of the pull request's branch, so that it builds on what others push, and only its own
 * changes count. Given the pull request's `base`, it works from that instead, and takes both in.
 */
export function workOnPullRequest(team: Team, task: Task, place: PullRequestPlace, base?: string): void {
  const { remote, repository, number } = place;
  const head = { branch: `team/${slug(team.name)}/pr-${number}`, remote, repository, ref: `refs/pull/${number}/head` };
  const copies = base ? [{ ...head, branch: `${head.branch}-base`, ref: `refs/heads/${base}` }, head] : [head];
  Object.assign(task.git, { onto: place, copies, base: copies[0]?.branch });
}

export function isPullRequestCopy(branch: string): boolean {
  return /\/pr-\d+(-base)?$/.test(branch);
}
