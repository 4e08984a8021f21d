import { type Confinement, checkAction, confinementOfCheck } from '../decisions/permissions.ts';
import type { Failures, JobBase } from '../jobs.ts';
import type { State } from '../state.ts';
import type { Team } from '../teams/record.ts';
import type { Outcome } from './record.ts';
import { isWaiting } from './record.ts';

export type OutcomeJob = JobBase & {
  outcome: Outcome;
} /** Has the lead sum up the reports, and submits `summarised`. */ & (
    | { kind: 'summarise'; team: Team }
    /** Checks work that has no verdict under the team's present check, and submits `outcome-checked`. */
    | { kind: 'check-outcome'; team: Team; confinement: Confinement }
    /** Compares the work with its base as that is now, and submits `outcome-measured`. */
    | { kind: 'measure-outcome'; team: Team }
    /** Pushes the work, opens a pull request and submits `pr-ended`. The team may have been deleted since. */
    | { kind: 'open-pr'; team?: Team }
  );

export const OUTCOME_FAILURES: Failures<OutcomeJob> = {
  summarise: ({ outcome }) => ({ type: 'summarised', outcome: outcome.id }),
  'check-outcome': ({ outcome }) => ({ type: 'outcome-checked', outcome: outcome.id }),
  'measure-outcome': ({ outcome: { id, work, flags } }) =>
    work && { type: 'outcome-measured', outcome: id, rest: { changes: work, flags } },
  'open-pr': ({ outcome }, detail) => ({ type: 'pr-ended', outcome: outcome.id, result: { status: 'failed', detail } }),
};

export function outcomeJobs(state: State): OutcomeJob[] {
  return Object.values(state.outcomes).flatMap((outcome): OutcomeJob[] => {
    const { id, pullRequest, summarised, merge } = outcome;
    const team = state.teams[outcome.team];
    if (pullRequest?.status === 'opening') return [{ kind: 'open-pr', id: pullRequest.tap, team, outcome }];
    if (team && outcome.work?.isStale && isWaiting(outcome))
      return [{ kind: 'measure-outcome', id: `measure:${id}:${outcome.work.tasks}`, queue: id, team, outcome }];
    // Work that merges with no tap is announced once it has landed, so that the user's next task starts from it.
    if (summarised || !team || merge?.status === 'merging') return [];
    if (outcome.recheck === 'due') {
      const confinement = confinementOfCheck(state.bot.main.runtime, team, false);
      return [
        {
          kind: 'check-outcome',
          id: `check:${id}:${checkAction(team).command}`,
          queue: id,
          team,
          outcome,
          confinement,
        },
      ];
    }
    return outcome.reviewDue ? [] : [{ kind: 'summarise', id: `summarise:${id}`, team, outcome }];
  });
}
