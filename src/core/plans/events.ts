import type { FromUser, Words } from '../values.ts';
import type { PlannedTask } from './record.ts';

/** What a plan's jobs have to say. The event is dropped unless `attempt` is the plan's current one. */
export type PlanReport = {
  plan: string;
  attempt: number;
} /** `branch` is a free name for the branch that will collect the plan's tasks. */ & (
  | { type: 'plan-cloned'; branch: string }
  | { type: 'planned'; tasks: PlannedTask[] }
  | { type: 'planning-failed'; detail: string }
);

export type PlanEvent = (FromUser & { type: 'plan'; team: string } & Words) | PlanReport;
