import { z } from 'zod';
import { result } from '../tasks/result.ts';
import { taskReport } from '../teams/record.ts';
import { artifact, type FromUser, storedFile, user, type Words } from '../values.ts';

export const plannedTask = z.object({
  key: z.string(),
  title: z.string(),
  brief: z.string(),
  member: z.string().optional(),
  after: z.array(z.string()).optional(),
});
export type PlannedTask = z.infer<typeof plannedTask>;

export const plan = z.object({
  id: z.string(),
  team: z.string(),
  goal: z.string(),
  files: z.array(storedFile),
  askedBy: user,
  stage: z.enum(['cloning', 'planning', 'deciding', 'running', 'finished']),
  attempt: z.number(),
  /** The latest proposal, and what the user asked to change in it. */
  tasks: z.array(plannedTask),
  feedback: z.array(z.string()),
  branch: z.string().optional(),
  reports: z.array(taskReport),
  cancelled: z.array(z.number()),
  artifacts: z.array(artifact),
  /** The plan's branch, as `task`, the last to finish, left it. The flags and leftovers are those of all its tasks. */
  result: result.extend({ task: z.string() }).optional(),
  usd: z.number(),
});
export type Plan = z.infer<typeof plan>;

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
