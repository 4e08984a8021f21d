import { z } from 'zod';
import { checkFailure } from '../checks/record.ts';
import { resolution, topic } from '../decisions/record.ts';
import { entry, summaryCause } from '../inbox/record.ts';
import { mergeObstacle } from '../merges/record.ts';
import { outcome } from '../outcomes/record.ts';
import { fixCause } from '../pull-requests/record.ts';
import { review } from '../reviews/record.ts';
import { taskStateKind } from '../tasks/record.ts';
import { keptWork } from '../tasks/result.ts';
import { taskReport, titledTask, upstreamProblem } from '../teams/record.ts';
import { action, language, leftOn, modelTrouble, permissionMode, storedFile } from '../values.ts';

const taskLabel = z.object({
  id: z.string(),
  number: z.number(),
  title: z.string(),
  member: z.string().optional(),
  machine: z.string().optional(),
  threadId: z.string().optional(),
});
export type TaskLabel = z.infer<typeof taskLabel>;

/** The tasks that wait for a stuck one, and whether its plan does. */
const waiters = z.object({ tasks: z.array(z.number()), plan: z.boolean() });
export type Waiters = z.infer<typeof waiters>;

const board = z.object({
  kind: z.literal('board'),
  description: z.string().optional(),
  project: z.string().optional(),
  base: z.string(),
  check: z.string().optional(),
  setup: z.object({ command: z.string(), isUsual: z.boolean() }).optional(),
  /** How the check, or else the setup, does on the base. */
  baseCheck: z.object({ status: z.enum(['running', 'passed', 'failed']), commit: z.string() }).optional(),
  permissions: permissionMode,
  state: z.enum(['open', 'paused', 'over-budget', 'closing', 'deleted']),
  members: z.array(
    z.object({
      name: z.string(),
      role: z.string().optional(),
      task: taskLabel.extend({ state: taskStateKind }).optional(),
      /** Set for the reviewer: the tasks under review. */
      reviews: z.array(z.number()).optional(),
    }),
  ),
  counts: z.object({ queued: z.number(), blocked: z.number(), done: z.number() }),
  spentUsd: z.number(),
  budgetUsd: z.number(),
  warnings: z.array(z.enum(['no-sandbox', 'no-credentials', 'check-outside'])),
  modelTrouble: modelTrouble.optional(),
});

const milestone = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('check-failed'), command: z.string() }),
  z.object({ kind: z.literal('resumed'), after: z.enum(['crash', 'restart']) }),
  z.object({
    kind: z.literal('merge-returned'),
    into: z.string(),
    cause: z.enum(['conflict', 'check']),
    files: z.array(z.string()).optional(),
  }),
  z.object({ kind: z.literal('lead-answered'), question: z.string(), answer: z.string() }),
  z.object({ kind: z.literal('findings'), from: z.string(), findings: z.array(z.string()) }),
  z.object({ kind: z.literal('pr-fix'), causes: z.array(fixCause) }),
  z.object({ kind: z.literal('left-on'), machine: z.string() }),
  z.object({ kind: z.literal('moved'), from: z.string() }),
  z.object({ kind: z.literal('pr-behind') }),
  z.object({ kind: z.literal('digest'), text: z.string() }),
  z.object({ kind: z.literal('work-saved'), branch: z.string() }),
]);
export type Milestone = z.infer<typeof milestone>;

/** Everything that the user can be shown, as facts. The wording is chosen when it is sent. */
const view = z.discriminatedUnion('kind', [
  board,
  /** The channel message that a task's thread is started from. */
  z.object({ kind: z.literal('opener'), task: taskLabel }),
  z.object({
    kind: z.literal('task'),
    task: taskLabel,
    state: taskStateKind,
    /** Unfinished predecessors. */
    after: z.array(z.number()),
    /** Those of them that go no further until the user acts. */
    stuck: z.array(z.object({ number: z.number(), state: taskStateKind })),
    isAccepted: z.literal(true).optional(),
    isPaused: z.literal(true).optional(),
    /** How many of the user's files had uncommitted changes that the task started without. */
    leftOut: z.number().optional(),
    step: z.string().optional(),
    /** The commands that run in the background. */
    jobs: z.array(z.string()),
    progress: z.string().optional(),
    startedAt: z.number().optional(),
    endedAt: z.number().optional(),
    usd: z.number(),
  }),
  z.object({ kind: z.literal('milestone'), task: taskLabel, milestone }),
  z.object({
    kind: z.literal('decision'),
    topic,
    task: taskLabel.optional(),
    /** Every task that it holds, if that is not just `task`. */
    shared: z.array(z.number()).optional(),
    waiters: waiters.optional(),
    resolution: resolution.optional(),
  }),
  /** One notification for many things. `entries` are the first few of those in `covers`, which all still wait. */
  z.object({
    kind: z.literal('summary'),
    cause: summaryCause,
    covers: z.array(z.string()),
    entries: z.array(entry),
    news: z.array(entry),
    isReplaced: z.literal(true).optional(),
  }),
  z.object({ kind: z.literal('outcome'), outcome, task: taskLabel.optional(), waiters: waiters.optional() }),
  z.object({
    kind: z.literal('details'),
    reports: z.array(taskReport),
    failure: checkFailure.optional(),
    review: review.optional(),
  }),
  z.object({ kind: z.literal('work-kept'), task: taskLabel, kept: keptWork }),
  /** The user tapped **Merge** and has to put something right before tapping again. */
  z.object({
    kind: z.literal('merge-refused'),
    title: z.string(),
    obstacle: mergeObstacle,
    isUndo: z.literal(true).optional(),
    cardId: z.string().optional(),
    isOver: z.literal(true).optional(),
  }),
  z.object({ kind: z.literal('cut-off'), task: taskLabel, action }),
  /** A cancelled task's work could not be saved to a branch, so its clone stays. */
  z.object({ kind: z.literal('clone-kept'), task: taskLabel, detail: z.string() }),
  z.object({
    kind: z.literal('model-trouble'),
    cause: z.enum(['limit', 'outage']),
    retryAt: z.number(),
    isOver: z.literal(true).optional(),
  }),
  /** With no `text`, the lead's call failed, and `failure` says why. */
  z.object({
    kind: z.literal('lead'),
    text: z.string().optional(),
    failure: z.string().optional(),
    remembered: z.array(z.string()),
  }),
  /** From `teamlead notify`. */
  z.object({ kind: z.literal('script'), text: z.string(), files: z.array(storedFile) }),
  z.object({
    kind: z.literal('upstream'),
    base: z.string(),
    problem: upstreamProblem,
    isOver: z.literal(true).optional(),
  }),
  z.object({ kind: z.literal('welcome') }),
  z.object({
    kind: z.literal('closed'),
    doneCount: z.number(),
    usd: z.number(),
    lastWords: z.array(taskReport),
    inWait: z.array(z.number()),
    /** Those with unmerged work. */
    branches: z.array(z.string()),
    /** What the results on some of those were. */
    unmerged: z.array(z.object({ title: z.string(), branch: z.string() })).optional(),
    unfinished: z.array(titledTask).optional(),
    leftOn: z.array(leftOn).optional(),
    /** The bot's own repository, if the team left work there. */
    repository: z.string().optional(),
  }),
]);
export type View = z.infer<typeof view>;
export type ViewOf<Kind extends View['kind']> = Extract<View, { kind: Kind }>;

/** One Discord message. It has to be sent or edited while `shown` is behind `revision`. */
export const post = z.object({
  /** That of the team, task, decision or outcome that it shows, if it is a card. Short enough to be a nonce. */
  id: z.string(),
  /** Posts reach a channel in this order. */
  sequence: z.number(),
  team: z.object({ id: z.string(), name: z.string() }).optional(),
  task: z.string().optional(),
  guildId: z.string(),
  channelId: z.string(),
  /** Set if it belongs in a task's thread. The post is held back while the thread is `pending`. */
  threadId: z.string().optional(),
  language,
  /** Whose post it is: the one to mention, and to write to directly if the channel refuses. */
  userId: z.string().optional(),
  notifies: z.boolean(),
  /** Outcomes that came so soon after this one that they did not notify. */
  followers: z.array(entry).optional(),
  /** Set if it has a button that needs its team: the card of that kind before it, or else empty. */
  earlierCard: z.string().optional(),
  isTeamGone: z.literal(true).optional(),
  view,
  revision: z.number(),
  shown: z.number(),
  shownAt: z.number(),
  dueAt: z.number(),
  /** The last revision that is to be shown at once. Later ones are minor. */
  urgentRevision: z.number().optional(),
  /** What it shows is still changing, so it stays in memory, and is posted again if it is deleted. */
  active: z.boolean(),
  /** Set before a send. If it is set after a restart, Discord may hold the message already. */
  sendingSince: z.number().optional(),
  message: z.object({ channelId: z.string(), id: z.string() }).optional(),
});
export type Post = z.infer<typeof post>;

/** Keyed by the id of a message that the bot posted, which is also the id of a thread started from it. */
export const route = z.object({ post: z.string() });

/** Keyed by channel: the newest message from a user that has been dealt with. */
export const cursor = z.object({ messageId: z.string() });

type Address = NonNullable<Post['message']>;

export type PostEvent =
  | { type: 'post-sending'; post: string }
  /** An opener has its message, and is about to get its thread. */
  | { type: 'post-placed'; post: string; message: Address }
  /** With no `message`, the post could not be delivered anywhere. An opener also gives its thread, if it has one. */
  | { type: 'post-shown'; post: string; revision: number; message?: Address; threadId?: string }
  /** A card's message was deleted. It is posted again if it is still active. */
  | { type: 'post-lost'; post: string }
  /** The channel's messages have been handled up to this one. */
  | { type: 'caught-up'; channelId: string; messageId: string };
