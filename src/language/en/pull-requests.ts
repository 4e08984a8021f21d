import type { CheckStatus } from '../../core/checks/record.ts';
import type { FixCause, FollowStatus } from '../../core/pull-requests/record.ts';
import type { Review } from '../../core/reviews/record.ts';
import { listOf } from '../phrasing.ts';
export const pullRequests = {
  consent: 'On GitHub, Open PR also lets me push checked fixes to its branch, for CI, reviews and conflicts.',
  closes: (numbers: string[]) => `Merging that pull request closes issue ${listOf(numbers)}.`,
  pushable: (number: number) => `Push to PR adds this to pull request ${number}, and lets me push checked fixes there.`,
  pushing: 'Pushing…',
  added: 'Pushed to',
  notPushed: (detail: string) => `Not pushed: ${detail}`,
  statuses: {
    waiting: 'Pull request open. I will tell you when it is green.',
    fixing: 'Pull request open, and being worked on.',
    green: 'Pull request green.',
    stuck: 'Pull request stuck.',
    merging: 'Merging the pull request…',
    merged: 'Pull request merged.',
    closed: 'Pull request closed without merging.',
    left: 'Pull request no longer followed, since the team was deleted.',
  } satisfies Record<FollowStatus, string>,
  green: (number: number) => `Pull request ${number} is green`,
  ready: (number: number) => `Pull request ${number} is ready, and has no CI`,
  refused: (number: number) => `GitHub did not merge pull request ${number}`,
  merges: (base: string) => `Merge PR merges exactly this commit into ${base}:`,
  othersPushed: 'Someone else has pushed to it. I have not checked their commits.',
  unverified: (authors: string[]) =>
    `I left the comments of ${listOf(authors)} to you: GitHub would not say if they have write access.`,
  stuck: {
    ci: (number: number) => `CI still fails on pull request ${number}`,
    review: (number: number) => `Comments on pull request ${number} need you`,
    conflict: (number: number) => `Pull request ${number} still conflicts with its base`,
    unreadable: (number: number) => `GitHub will not show me pull request ${number}`,
  },
  nothingPushed: 'The member tried, and nothing was pushed:',
  stuckChoices: {
    ci: 'Retry allows two more fixes. After Dismiss, I still tell you if it turns green.',
    review: 'Retry allows two more fixes. Dismiss sets these comments aside.',
    conflict: 'Retry allows two more fixes. After Dismiss, I still tell you if it turns green.',
    unreadable: 'I keep asking. On the machine, teamlead doctor checks the token.',
  },
  fixing: (causes: string[]) => `The pull request went back for a fix: ${listOf(causes)}.`,
  behind: 'Someone else pushed to the pull request first, so the work went back to take that in.',
  causes: { ci: 'CI failed', review: 'review comments', conflict: 'a conflict' } satisfies Record<FixCause, string>,

  // For the text of a pull request, which is Markdown.
  checks: {
    passed: (check: string, commit: string) => `\`${check}\` passed on ${commit}, in a fresh clone.`,
    failed: (check: string, commit: string) => `\`${check}\` fails on ${commit}.`,
    unchecked: () => 'No check was run.',
  } as Record<CheckStatus, (check: string, commit: string) => string>,
  reviews: {
    accept: (by: string) => `Accepted in review by the agent ${by}.`,
    changes: (by: string) => `The reviewing agent, ${by}, still disputes it:`,
    failed: () => 'Not reviewed.',
    own: () => 'Not reviewed.',
  } as Record<Review['verdict'], (by: string) => string>,

  upstream: {
    diverged: (base: string, upstream: string) =>
      `${base} and ${upstream} have diverged, so tasks start from your ${base}. Pull to bring them together.`,
    unreachable: (base: string) => `The remote of ${base} could not be fetched, so tasks start from what is here.`,
    over: (base: string) => `For a while, tasks could not start from the remote's ${base}.`,
  },
};
