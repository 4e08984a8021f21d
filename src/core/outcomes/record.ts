import { z } from 'zod';
import { checkStatus, type Verdict } from '../checks/record.ts';
import { landing, mergeObstacle } from '../merges/record.ts';
import { followStatus } from '../pull-requests/record.ts';
import { isOpposed } from '../reviews/record.ts';
import { result } from '../tasks/result.ts';
import { taskReport } from '../teams/record.ts';
import type { Changes, PullRequestPlace } from '../values.ts';
import { artifact, changes, type FromUser, pullRequestPlace, storedFile, user } from '../values.ts';
import type { Flag } from './flags.ts';

/** A finished task, a finished plan, or a batch: several tasks that overlapped in time. */
export const outcome = z.object({
  id: z.string(),
  kind: z.enum(['task', 'plan', 'batch']),
  team: z.string(),
  /** Where **Reply**, **Details** and a returned merge go. For a plan, its last task. */
  task: z.string().optional(),
  plan: z.string().optional(),
  title: z.string(),
  askedBy: user,
  /** How many tasks finished; `reports` may hold only the newest. */
  count: z.number(),
  reports: z.array(taskReport),
  cancelled: z.array(z.number()),
  /** For a batch: the tasks that had stopped short when it was summed up. */
  stuck: z.array(z.number()).optional(),
  summarised: z.boolean(),
  /** The lead's words. Unset when its call failed: the card then quotes the report. */
  summary: z.string().optional(),
  ...result.omit({ changes: true }).shape,
  /** `due`: the check is to run before the card is posted. `changed`: it changed later, so **Merge** runs it. */
  recheck: z.enum(['due', 'changed']).optional(),
  /** Set while a plan is to be reviewed as a whole, which comes before its card, or a failed review is repeated. */
  reviewDue: z.object({ reviewer: z.string(), asked: z.array(z.string()), files: z.array(storedFile) }).optional(),
  /** Why it can no longer be merged. `accepted`: though failing, it went on to a branch of the bot's own. `in-base`: it got there with other work, or by hand. */
  withdrawn: z.enum(['replaced', 'cancelled', 'accepted', 'team-deleted', 'discarded', 'in-base']).optional(),
  /** The background jobs that still ran when the member reported. What they were writing may be unfinished. */
  endedJobs: z.array(z.string()).optional(),
  /** The issues that its pull request would close, each as `owner/name#number`. */
  fixes: z.array(z.string()).optional(),
  /** It may turn out to need nobody: `isQuiet` then puts it in its task's thread, and nobody is notified. */
  isScheduled: z.literal(true).optional(),
  isQuiet: z.literal(true).optional(),
  /** Snapshots of the user's uncommitted changes that the work holds. */
  wip: z.array(z.string()).optional(),
  /** The worker on which it was checked. */
  machine: z.string().optional(),
  usd: z.number(),
  artifacts: z.array(artifact),
  /** Unset when nothing changed. */
  work: changes
    .extend({
      /** Unset for the bot's own repository, where there is nothing to merge. */
      project: z.string().optional(),
      base: z.string(),
      /** `base` is a branch of the bot's own, such as a plan's. */
      isOwnBase: z.literal(true).optional(),
      branch: z.string(),
      /** It is to be pushed to this pull request, and not merged. */
      onto: pullRequestPlace.optional(),
      tasks: z.array(z.number()),
      /** Those of `tasks` whose own result the user has discarded. */
      discarded: z.array(z.number()).optional(),
      /** The commit of the result that this one follows up. */
      previous: z.string().optional(),
      /** Some of it may have been merged since it was measured. */
      isStale: z.literal(true).optional(),
    })
    .optional(),
  merge: z
    .discriminatedUnion('status', [
      z.object({ status: z.literal('merging'), by: user }),
      z.object({ status: z.literal('merged'), by: user, check: checkStatus, landed: landing.optional() }),
      z.object({ status: z.literal('refused'), obstacle: mergeObstacle, notice: z.string().optional() }),
      /** It went back to the member, whose new work needs a new tap. */
      z.object({
        status: z.literal('returned'),
        cause: z.enum(['conflict', 'check']),
        files: z.array(z.string()).optional(),
      }),
    ])
    .optional(),
  undo: z
    .discriminatedUnion('status', [
      z.object({ status: z.literal('undoing'), by: user }),
      z.object({ status: z.literal('undone'), by: user, check: checkStatus, wasGone: z.literal(true).optional() }),
      z.object({ status: z.literal('refused'), obstacle: mergeObstacle, notice: z.string().optional() }),
    ])
    .optional(),
  pullRequest: z
    .discriminatedUnion('status', [
      z.object({ status: z.literal('opening'), tap: z.string() }),
      z.object({ status: z.literal('opened'), url: z.string() }),
      /** It opened the pull request, or was the first to be pushed to it, and its card says how that stands. */
      z.object({ status: z.literal('followed'), url: z.string(), now: followStatus }),
      z.object({ status: z.literal('added'), url: z.string() }),
      /** Pushed to a host that the bot cannot ask. `url` is the compare link, if the remote has one. */
      z.object({ status: z.literal('pushed'), url: z.string().optional() }),
      z.object({ status: z.literal('failed'), detail: z.string() }),
    ])
    .optional(),
});
export type Outcome = z.infer<typeof outcome>;

export type OutcomeEvent =
  /** A tap on an outcome's card. */
  | (FromUser & {
      type: 'details' | 'merge' | 'merge-anyway' | 'open-pr' | 'discard' | 'restore' | 'undo';
      outcome: string;
    })
  /** What the base still lacks of the work. With no `rest`, it has all of it. */
  | { type: 'outcome-measured'; outcome: string; rest?: { changes: Changes; flags: Flag[] } }
  /** With no `verdict`, the check could not be run. */
  | { type: 'outcome-checked'; outcome: string; verdict?: Verdict }
  /** With no `text`, the lead's call failed. */
  | { type: 'summarised'; outcome: string; text?: string; isNoNews?: boolean }
  | {
      type: 'pr-ended';
      outcome: string;
      result:
        | { status: 'on-github'; place: PullRequestPlace }
        | { status: 'pushed'; url?: string }
        /** `isBehind`: the pull request has commits that the work lacks. */
        | { status: 'failed'; detail: string; isBehind?: true };
    };

/** Whether the user has yet to deal with it. */
export function isWaiting(outcome: Outcome): boolean {
  const { withdrawn, merge, work, kind } = outcome;
  if (withdrawn || outcome.pullRequest?.status === 'followed' || outcome.pullRequest?.status === 'added') return false;
  // In the bot's own repository a merge needs no tap, unless it was refused.
  return merge
    ? merge.status === 'refused'
    : Boolean(work?.project || (isOpposed(outcome) && (work || kind === 'task')));
}

/** The button that would merge it now, if any. */
export function mergeOffered(offered: Outcome): 'merge' | 'merge-anyway' | undefined {
  if (!offered.work || offered.work.onto || !isWaiting(offered)) return undefined;
  return isOpposed(offered) ? 'merge-anyway' : 'merge';
}

export function isUndoable({ merge, undo, work }: Outcome): boolean {
  return !!work?.project && merge?.status === 'merged' && !!merge.landed && (!undo || undo.status === 'refused');
}

/** A deleted team's work is still on its branch, so a pull request remains a way to take it. */
export function isPushable(offered: Outcome): boolean {
  const { work, withdrawn } = offered;
  return !!work?.project && work.hasRemote && !work.isOwnBase && (isWaiting(offered) || withdrawn === 'team-deleted');
}

/** Whether it is of a scheduled run that leaves nothing to look at, so that only its report could be news. */
export function mayBeNoNews(outcome: Outcome): boolean {
  const { isScheduled, work, artifacts, leftovers } = outcome;
  return !!isScheduled && !work && !isOpposed(outcome) && artifacts.length + leftovers.length === 0;
}

export function isRestorable({ withdrawn, work }: Outcome): boolean {
  return withdrawn === 'discarded' && !!work?.project && !work.isOwnBase;
}

export function isReviewable(outcome: Outcome): boolean {
  return outcome.review?.verdict === 'failed' && !outcome.reviewDue && !!outcome.work?.project && isWaiting(outcome);
}
