import { z } from 'zod';
import { mergeObstacle } from '../merges/record.ts';
import { taskReport } from '../teams/record.ts';
import { artifact, changes, type FromUser, user, verdict } from '../values.ts';

/** A finished task, a finished plan, or a batch: several tasks that overlapped in time. */
export const outcome = z.object({
  id: z.string(),
  kind: z.enum(['task', 'plan', 'batch']),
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

export type OutcomeEvent =
  /** A tap on an outcome's card. */
  | (FromUser & { type: 'details' | 'merge' | 'open-pr'; outcome: string })
  /** With no `text`, the lead's call failed. */
  | { type: 'summarised'; outcome: string; text?: string }
  | { type: 'pr-ended'; outcome: string; result: Exclude<NonNullable<Outcome['pullRequest']>, { status: 'opening' }> };
