import { z } from 'zod';
import { access, type Changes, type CheckFailure, changes, type Verdict, verdict } from '../values.ts';

/** Why a merge was refused with nothing changed. The user can put it right and tap again. */
export const mergeObstacle = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('uncommitted'), files: z.array(z.string()) }),
  /** `operation`: rebase, merge, bisect and the like. */
  z.object({ kind: z.literal('busy'), operation: z.string() }),
  z.object({ kind: z.literal('check-denied') }),
  z.object({ kind: z.literal('error'), detail: z.string() }),
]);

export type MergeObstacle = z.infer<typeof mergeObstacle>;

/** One commit on its way into a branch: by a tap on an outcome, or with none into a branch that the bot owns. */
export const merge = z.object({
  id: z.string(),
  team: z.string(),
  task: z.string(),
  outcome: z.string().optional(),
  commit: z.string(),
  /** What the check said of `commit` itself. */
  verdict,
  /** Check it even if it needs no combining. */
  recheck: z.boolean(),
  /** Approved for its task, since its check may need the same. */
  access,
  into: z.string(),
  title: z.string(),
  stage: z.enum(['queued', 'combining', 'asking', 'landing']),
  attempt: z.number(),
  /** The user allowed one check outside the sandbox. */
  consent: z.boolean(),
  /** Stored before the branch moves, so that a restart can tell whether it did. */
  candidate: z.object({ verdict, changes }).optional(),
});

export type Merge = z.infer<typeof merge>;

/** What a merge's jobs have to say. The event is dropped unless `attempt` is the merge's current one. */
export type MergeEvent = { merge: string; attempt: number } & (
  | { type: 'combined'; verdict: Verdict; changes: Changes }
  | { type: 'merge-conflicted' }
  | ({ type: 'merge-check-failed' } & CheckFailure)
  /** A check is due, and cannot be sandboxed. */
  | { type: 'merge-needs-consent' }
  /** The check failed, after the sandbox had kept it from this host. */
  | { type: 'merge-needs-host'; host: string }
  | { type: 'landed' }
  /** The branch moved while the candidate was being checked. */
  | { type: 'tip-moved' }
  | { type: 'merge-refused'; obstacle: MergeObstacle }
);
