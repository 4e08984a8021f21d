import { z } from 'zod';
import { checkFailure, type Verdict, verdict } from '../checks/record.ts';
import { result } from '../tasks/result.ts';
import { access } from '../values.ts';

/** Why a merge was refused with nothing changed. The user can put it right and tap again. */
export const mergeObstacle = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('uncommitted'), files: z.array(z.string()) }),
  /** `operation`: rebase, merge, bisect and the like. */
  z.object({ kind: z.literal('busy'), operation: z.string() }),
  z.object({ kind: z.literal('check-denied') }),
  /** These two stop only an undo. Other work goes back to its member instead. */
  z.object({ kind: z.literal('conflict'), files: z.array(z.string()) }),
  z.object({ kind: z.literal('check'), failure: checkFailure }),
  z.object({ kind: z.literal('error'), detail: z.string() }),
]);

export type MergeObstacle = z.infer<typeof mergeObstacle>;

/** A branch's tip before a merge, and after it. */
export const landing = z.object({ before: z.string(), after: z.string() });

/** A merge's commit, combined with the tip of its target. */
const candidate = result.pick({ changes: true, verdict: true, unsigned: true });
export type Candidate = z.infer<typeof candidate>;

/** One commit on its way into a branch: by a tap on an outcome, or with none into a branch that the bot owns. */
export const merge = z.object({
  id: z.string(),
  team: z.string(),
  task: z.string(),
  outcome: z.string().optional(),
  commit: z.string(),
  /** Set for an undo, which takes this out of the branch again instead of putting `commit` in. */
  reverts: landing.optional(),
  /** Snapshots of the user's uncommitted changes that the work holds. */
  wip: z.array(z.string()).optional(),
  /** What the check said of `commit` itself. */
  verdict: verdict.optional(),
  /** `if-combined`: only if that makes a new commit. `never`: the user chose to merge failing work. */
  checks: z.enum(['always', 'if-combined', 'never']),
  /** Approved for its task, since its check may need the same. */
  access,
  into: z.string(),
  title: z.string(),
  stage: z.enum(['queued', 'combining', 'asking', 'landing']),
  attempt: z.number(),
  /** The user allowed one check outside the sandbox. */
  consent: z.boolean(),
  /** Stored before the branch moves, so that a restart can tell whether it did. */
  candidate: candidate.optional(),
});

export type Merge = z.infer<typeof merge>;

/** What a merge's jobs have to say. The event is dropped unless `attempt` is the merge's current one. */
export type MergeEvent = { merge: string; attempt: number } & (
  | { type: 'combined'; candidate: Candidate }
  | { type: 'merge-conflicted'; files: string[] }
  | { type: 'merge-check-failed'; verdict: Verdict }
  /** A check is due, and cannot be sandboxed. */
  | { type: 'merge-needs-consent' }
  /** The check failed, after the sandbox had kept it from this host. */
  | { type: 'merge-needs-host'; host: string }
  | { type: 'landed' }
  /** The branch moved while the candidate was being checked. */
  | { type: 'tip-moved' }
  | { type: 'merge-refused'; obstacle: MergeObstacle }
);
