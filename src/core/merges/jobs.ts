import { type Confinement, confinementOfCheck } from '../decisions/permissions.ts';
import type { Event } from '../events.ts';
import type { Failures, JobBase } from '../jobs.ts';
import type { State } from '../state.ts';
import { ofEach } from '../teams/queries.ts';
import type { Team } from '../teams/record.ts';
import type { Merge } from './record.ts';

export type MergeJob = JobBase & { team: Team; merge: Merge } /**
 * Combines the merge's commit with the tip of its target, and checks the result as the merge's `checks` says.
 * Submits `combined`, `merge-conflicted`, `merge-check-failed`, `merge-needs-consent` or `merge-needs-host`.
 */ & (
    | { kind: 'combine'; confinement: Confinement }
    /** Fast-forwards the target to the candidate. Submits `landed`, `tip-moved` or `merge-refused`. */
    | { kind: 'land' }
  );

export const MERGE_FAILURES: Failures<MergeJob> = { combine: reportFailure, land: reportFailure };

export function mergeJobs(state: State): MergeJob[] {
  return ofEach(state, state.merges, (merge, team): MergeJob[] => {
    const job = { id: `${merge.id}:${merge.attempt}`, queue: merge.id, team, merge };
    if (merge.stage === 'landing') return [{ ...job, kind: 'land' }];
    // A merge that the user tapped goes ahead even in a paused team.
    if (merge.stage !== 'combining' || (team.paused && !merge.outcome)) return [];
    return [{ ...job, kind: 'combine', confinement: confinementOfCheck(state.bot.main.runtime, team, merge.consent) }];
  });
}

function reportFailure({ merge }: MergeJob, detail: string): Event {
  return { type: 'merge-refused', merge: merge.id, attempt: merge.attempt, obstacle: { kind: 'error', detail } };
}
