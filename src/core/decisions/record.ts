import { z } from 'zod';
import { checkFailure } from '../checks/record.ts';
import { plannedTask } from '../plans/record.ts';
import { fixCause } from '../pull-requests/record.ts';
import { pollTiming } from '../runs/record.ts';
import { timing } from '../schedules/record.ts';
import { proposal } from '../talks/record.ts';
import {
  action,
  artifact,
  type FromUser,
  type StoredFile,
  scope,
  storedFile,
  type User,
  user,
  type Words,
} from '../values.ts';

const blockCause = z.enum([
  /** The member said so. */
  'blocked',
  'failed',
  /** It stopped twice without a report; the detail is its last words. */
  'silent',
  'crashed',
  /** The detail is the end of the check's output. */
  'check',
  /** Its member keeps leaving conflicts; the detail names the files. */
  'conflict',
  /** The detail names the predecessors that were cancelled or did not pass. */
  'predecessor',
  /** It kept messaging teammates past the limit. */
  'chatter',
  /** The detail is the host that the user kept `setup` from. */
  'setup-denied',
  /** `setup` fails on the work of its predecessors; the detail is the end of the output. */
  'setup',
  /** Cloning, saving or the model's API failed; the detail says how. */
  'error',
]);
export type BlockCause = z.infer<typeof blockCause>;

const aboutPullRequest = { pullRequest: z.string(), title: z.string(), number: z.number(), url: z.string() };

export const topic = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('permission'),
    action,
    scope,
    /** Who would run it: the member, or the bot as a task's setup or check, a `wait`, or the check of a merge or of the base. */
    purpose: z.enum(['member', 'setup', 'check', 'wait', 'merge', 'base']),
    merge: z.string().optional(),
    /** The member's reason for wanting a host, a port or a folder. */
    why: z.string().optional(),
    timing: pollTiming.optional(),
    /** Opening the folder needs a new sandbox, which ends the task's background jobs. */
    endsJobs: z.literal(true).optional(),
  }),
  z.object({ kind: z.literal('question'), question: z.string(), options: z.array(z.string()) }),
  z.object({ kind: z.literal('plan-first'), plan: z.string() }),
  z.object({
    kind: z.literal('blocked'),
    cause: blockCause,
    detail: z.string(),
    artifacts: z.array(artifact).optional(),
  }),
  /** **Raise budget** allows `raiseUsd` more today. `day` is set once the day of `spentUsd` is over. */
  z.object({ kind: z.literal('budget'), spentUsd: z.number(), raiseUsd: z.number(), day: z.string().optional() }),
  /** Tasks are tied to a worker that is gone, or whose model credentials do not work. */
  z.object({
    kind: z.literal('machine'),
    machine: z.string(),
    cause: z.enum(['lost', 'model', 'setup']),
    detail: z.string().optional(),
  }),
  z.object({ kind: z.literal('spend-unknown'), detail: z.string() }),
  /** The team's setup or check fails on its base. */
  z.object({
    kind: z.literal('base-check'),
    base: z.string(),
    check: z.string(),
    setup: z.string().optional(),
    failure: checkFailure,
    offersOutside: z.boolean(),
    /** Tasks could not be set up for the same reason, and wait for this. */
    holdsTasks: z.literal(true).optional(),
  }),
  /** **Merge PR** approves exactly `head`. `refusal` has GitHub's words for an earlier tap. */
  z.object({
    kind: z.literal('pr-green'),
    ...aboutPullRequest,
    head: z.string(),
    base: z.string(),
    hasCi: z.boolean(),
    isOwnHead: z.boolean(),
    unverified: z.array(z.string()),
    refusal: z.string().optional(),
  }),
  /** `report` is the member's, if it had a try and pushed nothing. */
  z.object({
    kind: z.literal('pr-stuck'),
    ...aboutPullRequest,
    cause: z.enum([...fixCause.options, 'unreadable']),
    detail: z.string(),
    report: z.string().optional(),
  }),
  /** With no `timing`, the lead could not tell when is meant, and `detail` says why. */
  z.object({
    kind: z.literal('schedule'),
    schedule: z.string(),
    text: z.string(),
    when: z.string(),
    timing: timing.optional(),
    detail: z.string().optional(),
  }),
  z.object({ kind: z.literal('force'), members: z.array(z.string()) }),
  z.object({ kind: z.literal('plan'), plan: z.string(), goal: z.string(), tasks: z.array(plannedTask) }),
  z.object({ kind: z.literal('plan-failed'), plan: z.string(), goal: z.string(), detail: z.string() }),
  z.object({ kind: z.literal('proposal'), text: z.string(), proposals: z.array(proposal), files: z.array(storedFile) }),
  z.object({ kind: z.literal('model'), cause: z.enum(['credentials', 'credit', 'refused']), detail: z.string() }),
  z.object({ kind: z.literal('model-limit'), family: z.string(), until: z.number(), fallback: z.string().optional() }),
]);
export type Topic = z.infer<typeof topic>;
export const topicKind = z.enum(topic.options.map(({ shape }) => shape.kind.value));

export const choice = z.enum([
  'approve',
  'always',
  'deny',
  'option',
  'reply',
  'retry',
  'cancel',
  'raise',
  'stop',
  'force',
  'start',
  'revise',
  'confirm',
  'outside',
  'dismiss',
  'deny-with-note',
  'resume',
  'switch',
  'merge-pr',
  'move',
]);
export type Choice = z.infer<typeof choice>;

/** A card's buttons, in order. `option` stands for one button per option; see also `carriesText`. */
const CHOICES = {
  permission: ['approve', 'always', 'deny', 'deny-with-note'],
  question: ['option', 'reply'],
  'plan-first': ['approve', 'reply', 'cancel'],
  blocked: ['retry', 'reply', 'cancel'],
  budget: ['raise', 'resume', 'stop'],
  'spend-unknown': ['resume', 'stop'],
  'base-check': ['retry', 'outside', 'dismiss', 'cancel'],
  'pr-green': ['merge-pr', 'reply', 'dismiss'],
  'pr-stuck': ['retry', 'reply', 'dismiss'],
  schedule: ['start', 'revise', 'cancel'],
  machine: ['retry', 'move', 'cancel'],
  force: ['force'],
  plan: ['start', 'revise', 'cancel'],
  'plan-failed': ['retry', 'reply', 'cancel'],
  proposal: ['confirm', 'reply', 'cancel'],
  model: ['retry'],
  'model-limit': ['switch', 'retry'],
} as const satisfies Record<Topic['kind'], readonly Choice[]>;

export function choicesOf(asked: Topic): Choice[] {
  const omitted = omittedFor(asked);
  return CHOICES[asked.kind].filter((name) => !omitted.includes(name));
}

function omittedFor(asked: Topic): (Choice | false)[] {
  switch (asked.kind) {
    case 'base-check':
      return [!asked.offersOutside && 'outside', asked.holdsTasks ? 'dismiss' : 'cancel'];
    case 'permission':
      // No member is there to read a note.
      return [asked.purpose === 'base' && 'deny-with-note'];
    case 'budget':
      return [asked.day ? 'raise' : 'resume'];
    case 'schedule':
      return [!asked.timing && 'start'];
    case 'machine':
      return [asked.cause === 'lost' && 'retry'];
    case 'model-limit':
      return [!asked.fallback && 'switch'];
    default:
      return [];
  }
}

export function carriesText(chosen: Choice): boolean {
  return chosen === 'reply' || chosen === 'revise' || chosen === 'deny-with-note';
}

/** A base that is merely red stops nothing, and may be the very thing that the team is to mend. */
export function isUrgent(asked: Topic): boolean {
  return asked.kind !== 'base-check' || asked.failure.cause !== 'failed';
}

/** Who chose what. With no `choice`, events overtook the decision and it was withdrawn. */
export const resolution = z.object({ choice: choice.optional(), by: user.optional(), text: z.string().optional() });
export type Resolution = z.infer<typeof resolution>;

/** Exists while it is open. Its card, a post with the same id, outlives it. */
export const decision = z.object({
  id: z.string(),
  team: z.string(),
  /** If several tasks share it, the first of them. */
  task: z.string().optional(),
  topic,
  user,
  /** A question goes to the lead first, and has no card until the lead passes it on. */
  withLead: z.boolean(),
  remindAt: z.number().optional(),
});
export type Decision = z.infer<typeof decision>;

export type DecisionEvent =
  /** A tap on a decision's card. `option` is the index of an answer; `text` and `files` come from a form. */
  | (FromUser & { type: 'decide'; decision: string; choice: Choice; option?: number } & Partial<Words>)
  /** With no `text`, the lead could not or would not answer, and the user is asked. */
  | { type: 'lead-answered'; decision: string; text?: string };

/** A choice that the user made on an open decision. */
export interface Tap {
  decision: Decision;
  choice: Choice;
  by: User;
  text: string;
  files: StoredFile[];
}
