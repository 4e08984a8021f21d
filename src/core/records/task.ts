import { z } from 'zod';
import { message } from './message.ts';
import { taskReport } from './team.ts';
import { action, artifact, changes, storedFile, user, verdict } from './values.ts';

export const taskState = z.enum([
  /** For its member, a slot, its predecessors, or the end of a pause. */
  'queued',
  'preparing',
  'working',
  /** On a decision. */
  'waiting',
  /** In a `wait`: the bot polls a command. */
  'watching',
  'checking',
  /** Being merged, with no tap, into a branch that the bot owns. */
  'gathering',
  'blocked',
  'done',
  'cancelled',
]);
export type TaskState = z.infer<typeof taskState>;

const predecessor = taskReport.extend({
  task: z.string(),
  /** `stopped`: cancelled, or finished without passing its check. `waived`: the user said to start anyway. */
  status: z.enum(['pending', 'passed', 'stopped', 'waived']),
  commit: z.string().optional(),
});
export type Predecessor = z.infer<typeof predecessor>;

const watch = z.object({
  command: z.string(),
  sandboxed: z.boolean(),
  everyMs: z.number(),
  nextAt: z.number(),
  until: z.number(),
});
export type Watch = z.infer<typeof watch>;

export const task = z.object({
  id: z.string(),
  team: z.string(),
  number: z.number(),
  title: z.string(),
  brief: z.string(),
  files: z.array(storedFile),
  askedBy: user,
  createdAt: z.number(),
  threadId: z.string().optional(),
  /** Unset until the first free member takes the task. */
  member: z.string().optional(),
  after: z.array(predecessor),
  plan: z.string().optional(),
  /** Set until the user approves the member's plan. */
  planFirst: z.boolean(),

  state: taskState,
  /** Counts the task's jobs. An event from an earlier one is dropped. */
  attempt: z.number(),
  /** What a queued task does when its turn comes. */
  next: z.enum(['work', 'check']),
  notBefore: z.number().optional(),
  decision: z.string().optional(),
  /** While waiting: when the member's process is ended. Unset once it has been. */
  parkAt: z.number().optional(),
  watch: watch.optional(),

  session: z.string().optional(),
  /** The model's API has turned this conversation down before. */
  wasRefused: z.boolean().optional(),
  inbox: z.array(message),
  /** The user's follow-ups and answers, in case the conversation has to start afresh. */
  heard: z.array(message),
  grants: z.array(action),
  /** Approved actions that have started and not yet ended. */
  inFlight: z.array(action),
  /** Hosts that the user approved for this task. */
  hosts: z.array(z.string()),

  /** `unready`: a clone may exist, but has to be prepared before the member works in it. */
  clone: z.enum(['none', 'unready', 'ready']),
  /** Set in an implicit team, whose own base moves with the user's checkout. */
  base: z.string().optional(),
  branch: z.string().optional(),
  /** Branches to merge into the clone when it is next prepared. */
  pull: z.array(z.string()),
  gatherInto: z.string().optional(),
  /** The tasks whose work this one's branch holds. */
  includes: z.array(z.number()),
  /** The user's answer, where a check cannot be sandboxed. */
  checkConsent: z.enum(['given', 'refused']).optional(),
  report: z.object({ summary: z.string(), artifacts: z.array(artifact) }).optional(),
  result: z.object({ verdict, changes }).optional(),

  step: z.string().optional(),
  progress: z.string().optional(),
  /** Progress reports since the last digest. */
  notes: z.array(z.string()),
  digestedAt: z.number(),
  startedAt: z.number().optional(),
  endedAt: z.number().optional(),
  usd: z.number(),

  // What bounds each loop. A word from the user resets them.
  strikes: z.object({ crashes: z.number(), checks: z.number(), silences: z.number(), sends: z.number() }),
});
export type Task = z.infer<typeof task>;
