import { z } from 'zod';
import type { Verdict } from '../checks/record.ts';
import type { FromUser } from '../values.ts';

/** What a reviewer said of one commit. It is advice: no review lets anything be merged. */
export const review = z.object({
  by: z.string(),
  /** The commit, and the point from which it was read. */
  commit: z.string(),
  start: z.string(),
  /** `failed`: the review did not happen, and `findings` says why. `own`: the reviewer wrote the work. */
  verdict: z.enum(['accept', 'changes', 'failed', 'own']),
  findings: z.array(z.string()),
});
export type Review = z.infer<typeof review>;

export type ReviewReport = { type: 'reviewed' } & Pick<Review, 'verdict' | 'findings'>;

/** A task's review is one of that task's reports. These are about a result, such as a plan's as a whole. */
export type ReviewEvent =
  | (Omit<ReviewReport, 'type'> & { type: 'outcome-reviewed'; outcome: string })
  | (FromUser & { type: 'review-again'; outcome: string });

/** Whether the check or the reviewer is against the work, so that it takes **Merge anyway**. */
export function isOpposed(work: { verdict?: Verdict; review?: Review }): boolean {
  return !!work.verdict?.failure || work.review?.verdict === 'changes';
}
