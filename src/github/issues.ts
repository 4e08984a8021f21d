import { z } from 'zod';
import { pathOf } from './addresses.ts';
import { type Api, PAGE_SIZE } from './api.ts';
import { Author, Comments, Pull, stateOf, Text } from './schemas.ts';
import { shorten } from './shorten.ts';
import type { Issue, Repository } from './types.ts';

const MOST_COMMENTS = 20;
const LONGEST_COMMENT = 2000;
const LONGEST_BODY = 16_000;

const Details = z.object({
  title: z.string(),
  body: Text,
  user: Author,
  state: z.enum(['open', 'closed']),
  html_url: z.string(),
  comments: z.number(),
  pull_request: z.object({}).optional(),
});

export async function readIssue(api: Api, repository: Repository, number: number): Promise<Issue> {
  const path = `${pathOf(repository)}/issues/${number}`;
  const issue = await api.get(path, Details);
  const pull = issue.pull_request && (await api.get(`${pathOf(repository)}/pulls/${number}`, Pull));
  // Comments come oldest first, so the early pages of a long thread need not be read.
  const skippedPages = Math.floor(Math.max(issue.comments - MOST_COMMENTS, 0) / PAGE_SIZE);
  const comments = issue.comments > 0 ? await api.list(`${path}/comments`, Comments, { page: skippedPages + 1 }) : [];
  const newest = comments.slice(-MOST_COMMENTS);
  return {
    title: issue.title,
    body: shorten(issue.body, LONGEST_BODY),
    author: issue.user.login,
    state: pull ? stateOf(pull) : issue.state,
    url: issue.html_url,
    comments: newest.map(({ user, created_at, body }) => ({
      author: user.login,
      at: created_at,
      text: shorten(body, LONGEST_COMMENT),
    })),
    omittedComments: skippedPages * PAGE_SIZE + comments.length - newest.length,
    pullRequest: pull && {
      headBranch: pull.head.ref,
      headRepository: pull.head.repo ?? undefined,
      headCommit: pull.head.sha,
      baseBranch: pull.base.ref,
      maintainersCanPush: pull.maintainer_can_modify,
    },
  };
}
