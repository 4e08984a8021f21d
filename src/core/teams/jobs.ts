import { type Failures, type JobBase, type Timer, timer } from '../jobs.ts';
import { DELAYS } from '../limits.ts';
import { slug } from '../parse-input.ts';
import type { State } from '../state.ts';
import type { Team } from './record.ts';

/** Removes the team's refs, and submits `team-closed` with its branches that hold unmerged work. */
export type TeamJob = JobBase & { kind: 'close'; team: Team };

export const TEAM_FAILURES: Failures<TeamJob> = {
  // The branches could not be listed. An empty list would say that there are none, so this gives their pattern.
  close: ({ team }) => ({ type: 'team-closed', team: team.id, branches: [`team/${slug(team.name)}/*`] }),
};

export function teamJobs(state: State): (TeamJob | Timer)[] {
  return Object.values(state.teams).flatMap((team): (TeamJob | Timer)[] => {
    const { id, closing } = team;
    if (!closing) return [];
    if (!hasWorkLeft(state, team)) return [{ kind: 'close', id: `close:${id}`, team }];
    return closing.forceOffered ? [] : [timer(id, closing.since + DELAYS.force, { type: 'offer-force', team: id })];
  });
}

function hasWorkLeft({ tasks, merges, outcomes, pullRequests }: State, { id }: Team): boolean {
  const unposted = Object.values(outcomes).filter(({ summarised }) => !summarised);
  return [...Object.values(tasks), ...Object.values(merges), ...Object.values(pullRequests), ...unposted].some(
    ({ team }) => team === id,
  );
}
