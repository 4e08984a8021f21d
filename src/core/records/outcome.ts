import { z } from 'zod';
import { taskReport } from './team.ts';
import { artifact, changes, user, verdict } from './values.ts';

/** Why a merge was refused with nothing changed. The user can put it right and tap again. */
export const mergeObstacle = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('uncommitted'), files: z.array(z.string()) }),
  /** `operation`: rebase, merge, bisect and the like. */
  z.object({ kind: z.literal('busy'), operation: z.string() }),
  z.object({ kind: z.literal('check-denied') }),
  z.object({ kind: z.literal('error'), detail: z.string() }),
]);
export type MergeObstacle = z.infer<typeof mergeObstacle>;

/** A finished task, a finished plan, or the wrap-up of tasks that overlapped. */
export const outcome = z.object({
  id: z.string(),
  kind: z.enum(['task', 'plan', 'wrap-up']),
  team: z.string(),
  /** Where **Reply**, **Details** and a returned merge go. For a plan, its last task. */
  task: z.string().optional(),
  title: z.string(),
  askedBy: user,
  /** How many tasks finished; `reports` may hold only the newest. */
  count: z.number(),
  reports: z.array(taskReport),
  cancelled: z.array(z.number()),
  summarised: z.boolean(),
  /** The lead's words. Unset when its call failed: the card then quotes the report. */
  summary: z.string().optional(),
  check: z.object({ verdict, command: z.string().optional() }).optional(),
  usd: z.number(),
  artifacts: z.array(artifact),
  /** Unset when nothing changed. */
  work: changes
    .extend({
      /** Unset for the bot's own repository, where there is nothing to merge. */
      project: z.string().optional(),
      base: z.string(),
      branch: z.string(),
      tasks: z.array(z.number()),
    })
    .optional(),
  merge: z
    .discriminatedUnion('status', [
      z.object({ status: z.literal('merging'), by: user }),
      z.object({ status: z.literal('merged'), by: user, verdict }),
      z.object({ status: z.literal('refused'), obstacle: mergeObstacle }),
      /** It went back to the member, whose new work needs a new tap. */
      z.object({ status: z.literal('returned'), cause: z.enum(['conflict', 'check']) }),
    ])
    .optional(),
  pullRequest: z
    .discriminatedUnion('status', [
      z.object({ status: z.literal('opening'), tap: z.string() }),
      z.object({ status: z.literal('opened'), url: z.string() }),
      /** Pushed, but without `gh`. `url` is the compare link, if the remote has one. */
      z.object({ status: z.literal('pushed'), url: z.string().optional() }),
      z.object({ status: z.literal('failed'), detail: z.string() }),
    ])
    .optional(),
});
export type Outcome = z.infer<typeof outcome>;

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
  /** Approved for its task, so its check may need them too. */
  hosts: z.array(z.string()),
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
