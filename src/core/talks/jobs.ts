import type { Failures, JobBase } from '../jobs.ts';
import type { State } from '../state.ts';
import { ofEach } from '../teams/queries.ts';
import type { Team } from '../teams/record.ts';
import type { Talk } from './record.ts';

/** Has the lead answer the user, and submits `lead-replied`. */
export type TalkJob = JobBase & { kind: 'talk'; team: Team; talk: Talk };

export const TALK_FAILURES: Failures<TalkJob> = {
  talk: ({ talk }, failure) => ({ type: 'lead-replied', talk: talk.id, failure, notes: [], proposals: [] }),
};

export function talkJobs(state: State): TalkJob[] {
  // One queue for each team, so that the lead knows its last answer when it writes the next.
  return ofEach(state, state.talks, (talk, team) => [
    { kind: 'talk', id: talk.id, queue: `talk:${team.id}`, team, talk },
  ]);
}
