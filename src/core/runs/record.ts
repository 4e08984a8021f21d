import { z } from 'zod';
import { ciFailure, comment } from '../pull-requests/record.ts';
import { leftover } from '../tasks/result.ts';
import { type Action, type Artifact, action, type ModelTrouble, type Signature, storedFile } from '../values.ts';

const body = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('user'), text: z.string(), files: z.array(storedFile) }),
  z.object({ kind: z.literal('teammate'), from: z.string(), text: z.string(), about: z.string().optional() }),
  z.object({ kind: z.literal('findings'), from: z.string(), findings: z.array(z.string()) }),
  z.object({
    kind: z.literal('pull-request'),
    failures: z.array(ciFailure),
    comments: z.array(comment),
    conflictsWith: z.string().optional(),
    /** Someone else pushed to it first. */
    isBehind: z.literal(true).optional(),
  }),
  z.object({ kind: z.literal('undone'), from: z.string() }),
  z.object({ kind: z.literal('answer'), question: z.string(), text: z.string(), byLead: z.boolean() }),
  z.object({ kind: z.literal('approved'), action }),
  z.object({ kind: z.literal('executed'), action, output: z.string() }),
  z.object({ kind: z.literal('jobs-cut-off'), commands: z.array(z.string()) }),
  z.object({ kind: z.literal('denied'), action, note: z.string().optional() }),
  z.object({ kind: z.literal('lapsed'), action }),
  z.object({ kind: z.literal('plan-approved') }),
  z.object({ kind: z.literal('plan-declined'), note: z.string() }),
  z.object({ kind: z.literal('wait-ended'), command: z.string(), timedOut: z.boolean(), output: z.string() }),
  z.object({ kind: z.literal('wait-stopped'), command: z.string() }),
  z.object({
    kind: z.literal('check-failed'),
    command: z.string(),
    output: z.string(),
    baseOutput: z.string().optional(),
  }),
  z.object({ kind: z.literal('leftovers'), leftovers: z.array(leftover) }),
  z.object({ kind: z.literal('unfinished'), files: z.array(z.string()) }),
  z.object({ kind: z.literal('setup-failed'), command: z.string(), output: z.string() }),
  z.object({ kind: z.literal('conflicts'), files: z.array(z.string()) }),
  z.object({ kind: z.literal('merge-returned'), into: z.string() }),
  z.object({ kind: z.literal('cut-off'), action }),
  z.object({ kind: z.literal('retry') }),
  z.object({ kind: z.literal('remind') }),
  z.object({ kind: z.literal('wrap-up') }),
]);
export type MessageBody = z.infer<typeof body>;

/** Something a member has yet to read. One that settles a decision carries that decision's id as its own. */
export const message = z.object({ id: z.string(), body });
export type Message = z.infer<typeof message>;

/** What a member has been told about a task, and has yet to be told. It outlasts each run. */
export const conversation = z.object({
  /** Claude Code's id for it. */
  session: z.string().optional(),
  /** The model's API has refused this conversation before. */
  wasRefused: z.boolean().optional(),
  inbox: z.array(message),
  /** Messages that were delivered, kept in case the conversation has to start again from the brief. */
  history: z.array(message),
});

/** One Claude Code process of one member. Its id is the attempt of the task that holds it. */
export const run = z.object({
  member: z.string(),
  /** Its latest tool call, for the task's card. */
  step: z.string().optional(),
  /** Approved actions that have started and not yet ended. */
  inFlight: z.array(action),
});
export type Run = z.infer<typeof run>;

/** Where a task's commands run. It outlasts a run for as long as it has background jobs. */
export const sandbox = z.object({
  /** Counts the times that the sandbox was ended. */
  generation: z.number(),
  /** The commands that left something running. */
  jobs: z.array(z.string()),
});

/** How often, and for how long, a `wait` polls. */
export const pollTiming = z.object({ everyMs: z.number(), timeoutMs: z.number() });
export type PollTiming = z.infer<typeof pollTiming>;

/** A member's `wait`: a command that the bot repeats until it succeeds. */
export const poll = z.object({
  command: z.string(),
  sandboxed: z.boolean(),
  everyMs: z.number(),
  nextAt: z.number(),
  until: z.number(),
});
export type Poll = z.infer<typeof poll>;

export type ReportStatus = 'progress' | 'done' | 'blocked' | 'failed';

/** What a member's run, or the polling of its `wait`, has to say. */
export type RunReport =
  | { type: 'opened'; session: string }
  | { type: 'delivered'; messages: string[] }
  | { type: 'stepped'; step: string }
  | {
      type: 'reported';
      status: ReportStatus;
      summary: string;
      artifacts: Artifact[];
      commitMessage?: string;
      /** The paths in the clone that it named as artifacts, and those that it wants committed regardless. */
      paths?: { artifacts: string[]; insisted: string[] };
    }
  /** Answered `allowed` if a grant or a standing approval covers the action, else `asking`. */
  | { type: 'permission-needed'; action: Action; why?: string; timing?: PollTiming }
  | { type: 'action-ended'; action: Action }
  | { type: 'questioned'; question: string; options: string[] }
  | { type: 'plan-proposed'; plan: string }
  | { type: 'sent'; to: string; text: string }
  | { type: 'wait-started'; command: string; sandboxed: boolean; timing: PollTiming }
  | { type: 'polled'; succeeded: boolean; output: string; blockedHosts: string[] }
  /** The member's turn ended with no report. */
  | { type: 'stopped'; lastWords: string }
  | { type: 'crashed'; detail: string }
  | { type: 'conversation-lost' }
  | { type: 'conversation-refused'; detail: string }
  /** `family`: the limit is that of one kind of model, such as `opus`, and others still answer. */
  | { type: 'model-failed'; cause: ModelTrouble; detail: string; retryAt?: number; family?: string }
  /** A decision has been open for so long that the member's process is ended. */
  | { type: 'run-expired' };

export type RunEvent =
  | (Signature & RunReport)
  /** What runs in the background now. `isLost`: the sandbox died, with all that was in it. */
  | { type: 'jobs-changed'; task: string; generation: number; jobs: string[]; isLost?: true }
  /** Answered `allowed` only once, which is what keeps an approved action from starting twice. */
  | { type: 'execution-starting'; task: string; execution: string }
  | { type: 'execution-ended'; task: string; execution: string; output: string }
  /** The lead has read the progress notes in `covered`. With no `text`, they held no news or its call failed. */
  | { type: 'digested'; task: string; covered: string[]; text?: string };
