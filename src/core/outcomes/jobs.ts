import type { Failures, JobBase } from '../jobs.ts';
import type { State } from '../state.ts';
import type { Team } from '../teams/record.ts';
import type { Outcome } from './record.ts';

export type OutcomeJob = JobBase & {
  outcome: Outcome;
} /** Has the lead sum up the reports, and submits `summarised`. */ & (
    | { kind: 'summarise'; team: Team }
    /** Pushes the work, opens a pull request and submits `pr-ended`. The team may have been deleted since. */
    | { kind: 'open-pr'; team?: Team }
  );

export const OUTCOME_FAILURES: Failures<OutcomeJob> = {
  summarise: ({ outcome }) => ({ type: 'summarised', outcome: outcome.id }),
  'open-pr': ({ outcome }, detail) => ({ type: 'pr-ended', outcome: outcome.id, result: { status: 'failed', detail } }),
};

export function outcomeJobs(state: State): OutcomeJob[] {
  return Object.values(state.outcomes).flatMap((outcome): OutcomeJob[] => {
    const { id, pullRequest, summarised, merge } = outcome;
    const team = state.teams[outcome.team];
    if (pullRequest?.status === 'opening') return [{ kind: 'open-pr', id: pullRequest.tap, team, outcome }];
    // Work that merges with no tap is announced once it has landed, so that the user's next task starts from it.
    if (summarised || !team || merge?.status === 'merging') return [];
    return [{ kind: 'summarise', id: `summarise:${id}`, team, outcome }];
  });
}
