import { z } from 'zod';
import { pullRequestPlace, user } from '../values.ts';

export const fixCause = z.enum(['ci', 'review', 'conflict']);
export type FixCause = z.infer<typeof fixCause>;

export const ciFailure = z.object({ name: z.string(), output: z.string() });
export const comment = z.object({ id: z.string(), author: z.string(), place: z.string().optional(), text: z.string() });

/** A pull request as GitHub last described it. */
const reading = z.object({
  state: z.enum(['open', 'merged', 'closed']),
  head: z.string(),
  base: z.string(),
  /** `pending` also while GitHub has yet to say whether there is any CI, or whether it conflicts. */
  ci: z.enum(['none', 'pending', 'passed', 'failed']),
  failures: z.array(ciFailure),
  conflicts: z.boolean(),
  isDraft: z.boolean(),
  /** From people with write access, and not yet dealt with. */
  comments: z.array(comment),
  /** Whose comments are left out, because GitHub would not say whether they have write access. */
  unverified: z.array(z.string()),
});
export type Reading = z.infer<typeof reading>;

/** Exists while the bot follows it. Its card is that of `outcome`. */
export const pullRequest = z.object({
  id: z.string(),
  team: z.string(),
  /** Where fixes go. For a plan, its last task. */
  task: z.string(),
  outcome: z.string(),
  title: z.string(),
  askedBy: user,
  place: pullRequestPlace,
  /** The branch of the bot's own whose work it holds. */
  branch: z.string(),
  /** What the bot last pushed, and the head before that, which GitHub may still give for a moment. */
  pushed: z.string(),
  replaced: z.string().optional(),
  latest: reading.optional(),
  /** GitHub's words, while it will not describe it. */
  refusal: z.string().optional(),
  tries: z.object({ ci: z.number(), review: z.number(), conflict: z.number() }),
  /** The ids of the comments that have been dealt with. */
  handled: z.array(z.string()),
  /** Set while the member mends it. Only then is work pushed with no tap. */
  fixing: z.object({ comments: z.array(z.string()) }).optional(),
  /** A fix ended with nothing to push. That holds for this head, until the user says to try again. */
  unfixed: z.object({ head: z.string(), report: z.string() }).optional(),
  /** The state of it that the user was last asked about, so that they are asked once. */
  asked: z.string().optional(),
  /** The head that the user's tap approved. */
  merging: z.string().optional(),
});
export type PullRequest = z.infer<typeof pullRequest>;

export const followStatus = z.enum(['waiting', 'fixing', 'green', 'stuck', 'merging', 'merged', 'closed', 'left']);
export type FollowStatus = z.infer<typeof followStatus>;

export type PullRequestEvent = { pullRequest: string } & (
  | { type: 'pr-read'; reading: Reading }
  | { type: 'pr-unreadable'; detail: string }
  /** With a `refusal`, it was not merged. */
  | { type: 'pr-merge-ended'; head: string; refusal?: string }
);

export function noTries(): PullRequest['tries'] {
  return { ci: 0, review: 0, conflict: 0 };
}
