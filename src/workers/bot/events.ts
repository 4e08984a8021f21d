// The events that a worker may send, and what each may concern.

import { z } from 'zod';
import type { Event, EventOf } from '../../core/events.ts';
import { review } from '../../core/reviews/record.ts';
import { pollTiming } from '../../core/runs/record.ts';
import type { Job } from '../../core/subjects.ts';
import type { SignedEvent } from '../../core/tasks/record.ts';
import { keptWork, result } from '../../core/tasks/result.ts';
import { action, artifact, chargeNumber, modelTrouble, type Signature } from '../../core/values.ts';
import { taskOf } from '../protocol.ts';

/** A schema for every field, so that a new event or field does not compile until it can travel. */
type Shapes<Type extends Event['type'], Given extends string> = {
  [T in Type]: { [Field in Exclude<keyof EventOf<T>, 'type' | Given>]-?: z.ZodType<EventOf<T>[Field]> };
};

const text = z.string();
const texts = z.array(text);
const count = z.int().nonnegative();

/** The bot's own timer ends a held run, and a failure comes with the end of its job. */
const SIGNED: Shapes<Exclude<SignedEvent['type'], 'run-expired' | 'job-failed'>, keyof Signature> = {
  prepared: {
    branch: text,
    conflicts: texts,
    leftOut: count.optional(),
    setupFailure: z.object({ command: text, output: text }).optional(),
  },
  'host-needed': { host: text },
  // Only a review gives a verdict, and only the user accepts work that has not passed.
  checked: { result: result.omit({ review: true, isAccepted: true }) },
  unfinished: { files: texts },
  released: { saved: z.boolean(), kept: keptWork.optional(), failure: text.optional() },
  reviewed: { verdict: review.shape.verdict.exclude(['own']), findings: texts },
  opened: { session: z.uuid() },
  delivered: { messages: texts },
  stepped: { step: text },
  reported: {
    status: z.enum(['progress', 'done', 'blocked', 'failed']),
    summary: text,
    artifacts: z.array(artifact),
    commitMessage: text.optional(),
    paths: z.object({ artifacts: texts, insisted: texts }).optional(),
  },
  'permission-needed': { action, why: text.optional(), timing: pollTiming.optional() },
  'action-ended': { action },
  questioned: { question: text, options: texts },
  'plan-proposed': { plan: text },
  sent: { to: text, text },
  'wait-started': { command: text, sandboxed: z.boolean(), timing: pollTiming },
  polled: { succeeded: z.boolean(), output: text, blockedHosts: texts },
  stopped: { lastWords: text },
  crashed: { detail: text },
  'conversation-lost': {},
  'conversation-refused': { detail: text },
  'model-failed': { cause: modelTrouble, detail: text, retryAt: z.number().optional(), family: text.optional() },
};

const OF_EXECUTION: Shapes<'execution-starting' | 'execution-ended', 'task' | 'execution'> = {
  'execution-starting': {},
  'execution-ended': { output: text },
};

const SPEND: Shapes<'spent', 'team' | 'task' | 'plan' | 'outcome'> = {
  spent: { usd: z.number().nonnegative(), byLead: z.literal(true).optional(), charge: chargeNumber.optional() },
};
const OF_TEAM: Shapes<'spend-unknown', 'team'> = { 'spend-unknown': { detail: text } };
const OF_TASK: Shapes<'jobs-changed', 'task'> = {
  'jobs-changed': { generation: count, jobs: texts, isLost: z.literal(true).optional() },
};

const ofAttempt = unionOf(SIGNED, { task: text, attempt: count });
const ofExecution = unionOf(OF_EXECUTION, { task: text, execution: text });
const outlasting = z.union([
  unionOf(SPEND, { team: text, task: text }),
  unionOf(OF_TEAM, { team: text }),
  unionOf(OF_TASK, { task: text }),
]);

/** An event of this very job. Throws on any other. */
export function readJobEvent(job: Job, sent: unknown): Event {
  const task = taskOf(job);
  if (job.kind === 'execute') return about({ task, execution: job.execution }, ofExecution.parse(sent));
  const signature = job.kind === 'review' ? job.of : 'task' in job && job.task;
  return about({ task, attempt: signature && 'attempt' in signature && signature.attempt }, ofAttempt.parse(sent));
}

/** This task's spend or background jobs, which still count once the job that caused them is over. */
export function readTaskEvent(subject: { task: string; team: string }, sent: unknown): Event {
  return about(subject, outlasting.parse(sent));
}

function about(subject: Record<string, unknown>, event: Event): Event {
  const stray = Object.entries(event).find(([field, value]) => field in subject && subject[field] !== value);
  if (stray) throw new Error(`The worker was not given the ${stray[0]} that its ${event.type} event names.`);
  return event;
}

/** Strict, so that no event can pass for a user's by naming one. */
function unionOf(shapes: Record<string, z.ZodRawShape>, common: z.ZodRawShape): z.ZodType<Event> {
  const options = Object.entries(shapes).map(([type, shape]) =>
    z.strictObject({ type: z.literal(type), ...common, ...shape }),
  );
  return z.discriminatedUnion('type', options as [(typeof options)[number]]) as z.ZodType as z.ZodType<Event>;
}
