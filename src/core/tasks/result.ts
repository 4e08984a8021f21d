import { z } from 'zod';
import { verdict } from '../checks/record.ts';
import { flag } from '../outcomes/flags.ts';
import { review } from '../reviews/record.ts';
import { changes, storedFile } from '../values.ts';

/** Something that a member made and that its commit does not hold. `name` is a path, or describes a commit. */
export const leftover = z.object({
  kind: z.enum(['secret', 'large', 'filter', 'artifact', 'ignored', 'submodule', 'stash', 'commit']),
  name: z.string(),
});
export type Leftover = z.infer<typeof leftover>;

export const LEFTOVERS_LISTED = 50;

/** What the bot found in a member's work. */
export const result = z.object({
  changes,
  /** Unset if no check ran. */
  verdict: verdict.optional(),
  /** Looked at only when the work fails: the verdict on the commit that it started from. */
  baseVerdict: verdict.optional(),
  /** Unset if the team has no reviewer, or the work did not get as far. */
  review: review.optional(),
  flags: z.array(flag),
  /** The first few. */
  leftovers: z.array(leftover),
  /** Why the commits are not signed, where the owner's are. */
  unsigned: z.string().optional(),
  /** The user chose to merge it although it did not pass. */
  isAccepted: z.literal(true).optional(),
});
export type Result = z.infer<typeof result>;

/** Where a task's leftovers went when its clone was removed. */
export const keptWork = z.object({
  branches: z.array(z.string()),
  folder: z.string().optional(),
  /** The first few of the `count` files in the folder. */
  names: z.array(z.string()),
  count: z.number(),
  /** Those that may be sent to Discord on request. */
  files: z.array(storedFile),
});
export type KeptWork = z.infer<typeof keptWork>;
