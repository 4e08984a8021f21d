import { z } from 'zod';
import type { ReviewReport } from '../reviews/record.ts';
import { review } from '../reviews/record.ts';
import { conversation, poll, type RunReport, run, sandbox } from '../runs/record.ts';
import { taskReport } from '../teams/record.ts';
import {
  access,
  action,
  artifact,
  chargeNumber,
  type FromUser,
  pullRequestPlace,
  type Signature,
  storedFile,
  user,
  type Words,
} from '../values.ts';
import { type KeptWork, type Result, result } from './result.ts';

const predecessor = taskReport.extend({
  task: z.string(),
  /** `stopped`: it ended without passing its check. `waived`: the user said to go on regardless. */
  status: z.enum(['pending', 'passed', 'stopped', 'waived']),
  commit: z.string().optional(),
});
export type Predecessor = z.infer<typeof predecessor>;

/** What a task does when it gets a slot. */
const next = z.enum(['work', 'check']);
export type Next = z.infer<typeof next>;

/** The user's answer about the coming check, where it cannot be sandboxed. It covers that one check. */
const consent = z.enum(['given', 'refused']).optional();
export type Consent = z.infer<typeof consent>;

/** The run that asked for a decision, kept alive for a while in case it can go on soon. */
const held = z.object({ run, until: z.number() }).optional();

const state = z.discriminatedUnion('kind', [
  /** For its member, a slot, its predecessors, or the end of a pause. */
  z.object({
    kind: z.literal('queued'),
    /** Set if the model failed this reviewer, so that the task waits for the model although it is only to be checked. */
    reviewer: z.string().optional(),
    next,
    consent,
    notBefore: z.number().optional(),
  }),
  z.object({ kind: z.literal('preparing'), next, consent }),
  z.object({ kind: z.literal('working'), run }),
  z.object({
    kind: z.literal('asking'),
    decision: z.string(),
    held,
    /** The `wait` that asked. */
    poll: poll.optional(),
    /** If `setup` or the check asked for a host: what the task was about to do. */
    next: next.optional(),
  }),
  /** The bot carries out an action that the user approved. `id` is that of the decision. */
  z.object({ kind: z.literal('executing'), id: z.string(), action, isStarted: z.boolean(), held }),
  z.object({ kind: z.literal('polling'), poll }),
  /** `inFlight` holds the check while it runs on the user's consent. */
  z.object({ kind: z.literal('checking'), consent, inFlight: z.array(action) }),
  z.object({ kind: z.literal('reviewing'), reviewer: z.string() }),
  /** Into a branch that the bot owns, with no tap. The merge's check may need a `decision`. */
  z.object({ kind: z.literal('merging'), decision: z.string().optional() }),
  z.object({ kind: z.literal('blocked'), decision: z.string() }),
  /** Its check still fails after the member's tries, or its reviewer still wants changes. `outcome` puts that to the user. */
  z.object({ kind: z.literal('failing'), outcome: z.string() }),
  z.object({ kind: z.literal('done'), endedAt: z.number() }),
  z.object({ kind: z.literal('cancelled'), endedAt: z.number() }),
]);
export type TaskState = z.infer<typeof state>;
export type TaskStateKind = TaskState['kind'];
export const taskStateKind = z.enum(state.options.map(({ shape }) => shape.kind.value));

const git = z.object({
  /** `unready`: a clone may exist, but has to be prepared before the member works in it. */
  clone: z.enum(['none', 'unready', 'ready']),
  /** Set in an implicit team, whose own base moves with the user's checkout, and for work on a pull request. */
  base: z.string().optional(),
  branch: z.string().optional(),
  /** The pull request that its work is pushed to. */
  onto: pullRequestPlace.optional(),
  /** Branches of the bot's own, which are set to these refs on GitHub before the clone is prepared. */
  copies: z
    .array(pullRequestPlace.pick({ remote: true, repository: true }).extend({ branch: z.string(), ref: z.string() }))
    .optional(),
  /** Branches to merge into the clone when it is next prepared. */
  pull: z.array(z.string()),
  /** A branch of the bot's own, which takes the work with no tap once it has been checked. */
  mergeInto: z.string().optional(),
  /** Its merge into `mergeInto` came back. Other merges wait for it, so that it has to resolve things only once. */
  isResolving: z.literal(true).optional(),
  /** Paths that the member has reported as artifacts, which are not committed. */
  artifacts: z.array(z.string()),
  /** Paths that the member wants committed, though the bot would leave them out. */
  insisted: z.array(z.string()),
  /** The leftovers that the member has been asked about. */
  asked: z.array(z.string()),
  /** A snapshot of the user's uncommitted changes, which the task starts with. */
  wip: z.string().optional(),
  /** That snapshot, and those of the tasks that it builds on. */
  snapshots: z.array(z.string()).optional(),
  /** How many files had uncommitted changes that it started without. */
  leftOut: z.number().optional(),
  /** The numbers of the tasks whose work this one's branch holds. */
  includes: z.array(z.number()),
});

export const task = z.object({
  id: z.string(),
  team: z.string(),
  number: z.number(),
  title: z.string(),
  brief: z.string(),
  files: z.array(storedFile),
  askedBy: user,
  createdAt: z.number(),
  startedAt: z.number().optional(),
  /** Until a member has run, the clone holds nothing of value, and the task follows its predecessors' latest work. */
  hasRun: z.boolean(),
  threadId: z.string().optional(),
  /** Unset until the first free member takes the task. */
  member: z.string().optional(),
  /** The bot chose the member, so another may take the task for as long as none has run. */
  isForAnyone: z.literal(true).optional(),
  /** The worker that has, or last had, its clone and conversation. Unset for the bot's own machine. */
  machine: z.string().optional(),
  /** The machine that the user wants it on. */
  tiedTo: z.string().optional(),
  /** It has left its machine, and takes the first that is free. */
  isUnplaced: z.literal(true).optional(),
  /** The worker that it was last moved off. It goes back there only if there is no other machine. */
  leftMachine: z.string().optional(),
  lastCharge: chargeNumber.optional(),
  after: z.array(predecessor),
  plan: z.string().optional(),
  /** A schedule started it, and nobody has written to it since. */
  isScheduled: z.literal(true).optional(),
  /** Its plan's goal, in the user's words. */
  goal: z.string().optional(),
  /** Set until the user approves the member's plan. */
  planFirst: z.boolean(),

  state,
  /** Counts the task's jobs. An event from an earlier one is dropped. */
  attempt: z.number(),

  conversation,
  sandbox,
  git,
  /** What the user approved: an action for one use, the rest until the task ends. */
  grants: access.extend({ actions: z.array(action) }),
  /** `notes` are the progress reports since the last digest. */
  progress: z.object({ latest: z.string().optional(), notes: z.array(z.string()), digestedAt: z.number() }),
  /** `commitMessage` is for whatever the member left uncommitted. */
  report: z
    .object({ summary: z.string(), artifacts: z.array(artifact), commitMessage: z.string().optional() })
    .optional(),
  result: result.optional(),
  /** The latest that came to a verdict, for a second look to start from. */
  review: review.optional(),
  /** The commit of its latest outcome. */
  shownCommit: z.string().optional(),
  usd: z.number(),
  /** Each of these ends a loop at its limit. A message from the user resets them. */
  retryCounts: z.object({
    crashes: z.number(),
    checks: z.number(),
    conflicts: z.number(),
    leftovers: z.number(),
    reviews: z.number(),
    silences: z.number(),
    sends: z.number(),
  }),
});
export type Task = z.infer<typeof task>;

export function isFinished({ state }: Task): boolean {
  return 'endedAt' in state;
}

type Command =
  | ({
      type: 'assign';
      team: string;
      member?: string;
      after: number[];
      planFirst: boolean;
      wip?: string;
      machine?: string;
    } & Words)
  /** To a member's current task or, with no member, to the lead. `about` is the outcome that it replies to. */
  | ({ type: 'say'; team: string; member?: string; about?: string } & Words)
  | ({ type: 'message'; task: string } & Words)
  | { type: 'cancel' | 'retry'; task: string };

/** What the jobs on a task's clone have to say. */
export type WorkspaceReport =
  | {
      type: 'prepared';
      branch: string;
      conflicts: string[];
      leftOut?: number;
      setupFailure?: { command: string; output: string };
    }
  /** The `setup` or the check failed, after the sandbox had kept it from this host. */
  | { type: 'host-needed'; host: string }
  | { type: 'checked'; result: Result }
  /** The work cannot be committed: these files hold conflict markers or, with none, a rebase is in progress. */
  | { type: 'unfinished'; files: string[] }
  /** `saved`: the task's branch holds work. `failure`: why the clone could not be saved, and where it is. */
  | { type: 'released'; saved: boolean; kept?: KeptWork; failure?: string }
  | { type: 'job-failed'; detail: string };

export type TaskEvent = (FromUser & Command) | (Signature & (WorkspaceReport | ReviewReport));

/** An event from one of a task's jobs. What it does depends on the task's state. */
export type SignedEvent = Signature & (WorkspaceReport | RunReport | ReviewReport);
