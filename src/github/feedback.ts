import { z } from 'zod';
import { pathOf } from './addresses.ts';
import type { Api } from './api.ts';
import { Author, Comments, Text, Time } from './schemas.ts';
import { shorten } from './shorten.ts';
import type { Feedback, PullRequest, Repository } from './types.ts';
import type { WriteAccess } from './write-access.ts';

const LONGEST_TEXT = 8000;

/** Pending and dismissed reviews have none. */
const VERDICTS = new Map<string, Extract<Feedback, { kind: 'review' }>['verdict']>([
  ['APPROVED', 'approved'],
  ['CHANGES_REQUESTED', 'changes-requested'],
  ['COMMENTED', 'commented'],
]);

const Remark = z.object({ id: z.number(), user: Author, body: Text, html_url: z.string() });
const Reviews = z.array(Remark.extend({ state: z.string(), submitted_at: Time.nullish() }));
const ReviewComments = z.array(
  Remark.extend({
    created_at: Time,
    pull_request_review_id: z.number().nullable(),
    path: z.string(),
    line: z.number().nullish(),
    original_line: z.number().nullish(),
  }),
);

export async function readFeedback(
  api: Api,
  writeAccess: WriteAccess,
  repository: Repository,
  number: number,
): Promise<Pick<PullRequest, 'feedback' | 'unverifiedAuthors'>> {
  const remarks = await readRemarks(api, repository, number);
  const writers = new Set<string>();
  const unverifiedAuthors: string[] = [];
  for (const author of new Set(remarks.map((remark) => remark.author))) {
    const access = await writeAccess.of(api, repository, author);
    if (access === 'yes') writers.add(author);
    if (access === 'unknown') unverifiedAuthors.push(author);
  }
  const feedback = remarks.filter(({ author }) => writers.has(author)).sort((a, b) => a.at - b.at);
  return { feedback, unverifiedAuthors };
}

/** All that people have said, whatever their access. */
async function readRemarks(api: Api, repository: Repository, number: number): Promise<Feedback[]> {
  const path = pathOf(repository);
  // Reviews come first, so that one submitted between the requests is left whole for the next reading.
  const reviews = await api.list(`${path}/pulls/${number}/reviews`, Reviews);
  const reviewComments = await api.list(`${path}/pulls/${number}/comments`, ReviewComments);
  const comments = await api.list(`${path}/issues/${number}/comments`, Comments);

  const remarks: Feedback[] = [];
  const submittedAt = new Map<number, number>();
  for (const review of reviews.filter(isByPerson)) {
    const verdict = VERDICTS.get(review.state);
    if (!verdict || !review.submitted_at) continue;
    submittedAt.set(review.id, review.submitted_at);
    if (!review.body && verdict !== 'changes-requested') continue;
    remarks.push({ ...common('review', review, review.submitted_at), verdict });
  }
  for (const comment of reviewComments.filter(isByPerson)) {
    const { pull_request_review_id: reviewId, path, line, original_line } = comment;
    const at = reviewId === null ? comment.created_at : submittedAt.get(reviewId);
    if (at) remarks.push({ ...common('review-comment', comment, at), path, line: line ?? original_line ?? undefined });
  }
  return [...remarks, ...comments.filter(isByPerson).map((comment) => common('comment', comment, comment.created_at))];
}

function isByPerson({ user }: z.infer<typeof Remark>): boolean {
  return user.isPerson;
}

function common<Kind extends Feedback['kind']>(
  kind: Kind,
  { id, user, body, html_url }: z.infer<typeof Remark>,
  at: number,
): Pick<Feedback, 'id' | 'at' | 'author' | 'text' | 'url'> & { kind: Kind } {
  // Each kind is numbered by itself.
  return { kind, id: `${kind}-${id}`, at, author: user.login, text: shorten(body, LONGEST_TEXT), url: html_url };
}
