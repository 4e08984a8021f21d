import { type Confinement, confinementOf } from '../decisions/permissions.ts';
import type { Failures, JobBase } from '../jobs.ts';
import type { State } from '../state.ts';
import type { Team } from '../teams/record.ts';

/** Tries the team's setup and check on the tip of its base. Submits `base-checked` or `base-needs-host`. */
export type CheckJob = JobBase & { kind: 'check-base'; team: Team; confinement: Confinement };

export const CHECK_FAILURES: Failures<CheckJob> = {
  'check-base': ({ team: { id, baseCheck, check, setup } }, output) => ({
    type: 'base-checked',
    team: id,
    attempt: baseCheck.attempt,
    verdict: check || setup ? { commit: '', check, setup, failure: { cause: 'setup', output } } : undefined,
  }),
};

export function checkJobs(state: State): CheckJob[] {
  return Object.values(state.teams)
    .filter(({ baseCheck, paused, closing }) => baseCheck.stage === 'running' && !paused && !closing)
    .map((team) => ({
      kind: 'check-base',
      id: `base:${team.id}:${team.baseCheck.attempt}`,
      queue: `base:${team.id}`,
      team,
      confinement: confinementOf(state.bot.main.runtime, team, false),
    }));
}
