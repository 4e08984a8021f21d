import { z } from 'zod';
import type { JobOf } from '../../core/ports.ts';
import type { Job } from '../../core/subjects.ts';
import type { StoredFile } from '../../core/values.ts';
import type { GitSettings } from '../git-settings.ts';

const KINDS = ['prepare', 'run', 'poll', 'execute', 'keep-sandbox', 'check', 'review', 'release'] as const;

export type RemoteJob = JobOf<(typeof KINDS)[number]>;

const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);
const isPlainName = (name: string): boolean => !/^\.{0,2}$|[/\0]/.test(name);
const fileName = z.string().refine(isPlainName);
const innerPath = z.string().refine((path) => path.split('/').every(isPlainName));

/** What a worker may ask about a job. */
export const request = z.discriminatedUnion('type', [
  /** `clone` is the attempt that made the worker's clone, and `shared` the digest of the shared refs that it has. */
  z.object({ type: z.literal('describe'), clone: z.number().optional(), shared: z.string().optional() }),
  // Each of these is answered with a file, if the bot has it.
  z.object({ type: z.literal('get-objects'), want: z.array(objectId), have: z.array(objectId) }),
  z.object({ type: z.literal('get-partial'), commit: objectId }),
  z.object({ type: z.literal('get-submodule'), path: innerPath, commit: objectId }),
  z.object({ type: z.literal('get-copy'), path: z.string() }),
  z.object({ type: z.literal('get-attachment'), path: z.string() }),
  z.object({ type: z.literal('get-filters'), paths: z.array(innerPath) }),
  // Each of these comes with a file.
  z.object({ type: z.literal('filter'), path: innerPath }),
  z.object({ type: z.literal('sign'), commit: objectId }),
  z.object({
    type: z.literal('save'),
    branch: z.string(),
    commit: objectId,
    copies: z.array(z.object({ copy: objectId, original: objectId })),
  }),
  z.object({ type: z.literal('put-large') }),
  z.object({ type: z.literal('put-artifact'), name: fileName }),
  z.object({ type: z.literal('put-kept'), path: innerPath }),
]);
export type Request = z.infer<typeof request>;
export type RequestOf<Type extends Request['type']> = Extract<Request, { type: Type }>;

export type Refs = [name: string, object: string][];

/** The repository as a job is to find it. */
export interface Description {
  refs: Refs;
  /** Tags and remote branches, which are many and seldom change. They are left out if the worker has them. */
  shared: { digest: string; refs?: Refs | undefined };
  /** Commits that the job names, which no ref may hold. */
  commits: string[];
  shallow: string[];
  isPartial: boolean;
  settings: Omit<GitSettings, 'filters' | 'promisor'> & { filters: string[] };
  /** The team's `copy` entries. `version` changes with their files, and is unset if they are missing. */
  copy: { path: string; version?: string }[];
  /** The name that was reserved for a new clone. */
  branch?: string | undefined;
  /** How many uncommitted files it starts without. */
  leftOut?: number | undefined;
}

interface Answers {
  describe: Description;
  'get-filters': [path: string, filter: string][];
  filter: { object?: string };
  sign: [original: string, signed: string][];
  'put-artifact': StoredFile;
  'put-kept': StoredFile;
}

export type AnswerTo<Type extends Request['type']> = Type extends keyof Answers ? Answers[Type] : unknown;

export function asRemoteJob(job: Job): RemoteJob {
  if (!KINDS.some((kind) => kind === job.kind)) throw new Error(`A ${job.kind} job does not run on a worker.`);
  return job as RemoteJob;
}

export function taskIdOf(job: RemoteJob): string {
  if (job.kind !== 'review') return job.task.id;
  if ('task' in job.of) return job.of.task;
  throw new Error("A plan's review does not run on a worker.");
}

/** The files from the user that the job's model may be shown. */
export function attachmentsOf(job: RemoteJob): StoredFile[] {
  if (job.kind === 'review') return job.request.files;
  if (job.kind !== 'run') return [];
  const { history, inbox } = job.task.conversation;
  return [...job.task.files, ...[...history, ...inbox].flatMap(({ body }) => (body.kind === 'user' ? body.files : []))];
}
