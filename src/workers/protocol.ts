// What the bot and its workers say to each other. All that a worker says has a schema, since it is outside data.
import { z } from 'zod';
import type { Problem } from '../core/errors.ts';
import { SECOND } from '../core/limits.ts';
import { readName } from '../core/parse-input.ts';
import type { Job } from '../core/subjects.ts';
import { attempt } from '../system/errors.ts';
import type { Frame } from './channel.ts';
import type { Rejection } from './rejection.ts';

export const TIMING = {
  /** Each side looks at the clock and at the bot's claim this often. */
  tick: SECOND,
  /** A worker asks the bot for a sign of life this often. */
  beat: 3 * SECOND,
  /** A worker stops its jobs this long after it sent the last frame that the bot has answered. */
  lease: 15 * SECOND,
  /** The bot counts from when that frame arrived, and allows time for stopping, so the worker is always first. */
  silence: 25 * SECOND,
} as const;

/** `folder` stands for a data folder, which one process holds at a time. So it tells a restart from a namesake. */
export const identity = z.object({
  name: z.string().refine((name) => attempt(() => readName(name)) === name),
  version: z.string(),
  folder: z.uuid(),
  boot: z.uuid(),
});
export type Identity = z.infer<typeof identity>;

const count = z.int().nonnegative();

/** `run` names one start of a job. `file` names a parcel's file while it is on its way. */
export const request = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('submit'), run: z.uuid(), event: z.unknown() }),
  /** For the events that may outlast a job. */
  z.object({ kind: z.literal('record'), task: z.string(), event: z.unknown() }),
  z.object({ kind: z.literal('board'), team: z.string() }),
  z.object({ kind: z.literal('end-of'), task: z.string() }),
  z.object({ kind: z.literal('ask'), run: z.uuid(), data: z.unknown().optional(), file: z.uuid().optional() }),
  z.object({ kind: z.literal('put'), run: z.uuid(), file: z.uuid(), chunk: z.base64() }),
  z.object({ kind: z.literal('get'), run: z.uuid(), file: z.uuid(), offset: count }),
]);
export type Request = z.infer<typeof request>;

export const workerMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), id: count, request: z.unknown() }),
  z.object({ type: z.literal('log'), team: z.string(), member: z.string(), text: z.string() }),
  z.object({ type: z.literal('ended'), run: z.uuid(), failure: z.string().optional() }),
]);
export type WorkerMessage = z.infer<typeof workerMessage>;

export const workerPacket = z.object({
  from: identity,
  /** The bot's `boot`. */
  to: z.string(),
  slots: z.int().positive(),
  /** Counts the times that the worker has stopped all its jobs. */
  term: count,
  isLeaving: z.boolean(),
  frame: z.object({
    sentAt: z.number(),
    heard: z.number(),
    received: count,
    first: count,
    messages: z.array(z.unknown()),
  }),
});
export type WorkerPacket = z.infer<typeof workerPacket>;

export type Order =
  | { type: 'start'; run: string; term: number; job: Job }
  /** The job's team and task are left out unless they have changed. */
  | { type: 'update'; run: string; job: Partial<Job> }
  | { type: 'abort'; run: string };

export type Reply = { value: unknown } | { problem: Problem } | { error: string };

export type BotMessage = Order | ({ type: 'reply'; id: number } & Reply);

export type BotContent = { frame: Frame<BotMessage> } | { rejection: Rejection };

/** `from` and `to` are each side's `boot`. */
export type BotPacket = { from: string; to: string } & BotContent;

export const BOT_INBOX = 'bot';

export function inboxOf({ folder }: Identity): string {
  return `worker-${folder}`;
}

/** The id of the task that a job is for. A worker is given no other kind of job. */
export function taskOf(job: Job): string {
  if (job.kind === 'review' && 'task' in job.of) return job.of.task;
  if ('task' in job && job.task) return job.task.id;
  throw new Error(`A ${job.kind} job cannot run on a worker.`);
}
