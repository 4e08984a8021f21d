import type { Event } from '../events.ts';
import type { Failures, JobBase } from '../jobs.ts';
import type { State } from '../state.ts';
import { ofEach } from '../teams/queries.ts';
import type { Team } from '../teams/record.ts';
import type { Plan } from './record.ts';

export type PlanJob = JobBase & {
  team: Team;
  plan: Plan;
} /** Clones the base for the lead to read, and submits `plan-cloned`. */ & (
    | { kind: 'clone-for-plan' }
    /** Has the lead propose tasks, submits `planned`, and removes the clone. */
    | { kind: 'plan' }
  );

export const PLAN_FAILURES: Failures<PlanJob> = { 'clone-for-plan': reportFailure, plan: reportFailure };

export function planJobs(state: State): PlanJob[] {
  return ofEach(state, state.plans, (plan, team): PlanJob[] => {
    const job = { id: `${plan.id}:${plan.attempt}`, queue: plan.id, team, plan };
    if (plan.stage === 'cloning' && !team.paused) return [{ ...job, kind: 'clone-for-plan' }];
    return plan.stage === 'planning' ? [{ ...job, kind: 'plan' }] : [];
  });
}

function reportFailure({ plan }: PlanJob, detail: string): Event {
  return { type: 'planning-failed', plan: plan.id, attempt: plan.attempt, detail };
}
