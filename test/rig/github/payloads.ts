// The fields that mean something in the stand-in. The description supplies the other required ones.
import { latestRuns, progressOf, type Run, type Suite } from './ci.ts';
import { type Issue, Pull, type Remark, type Review } from './issue.ts';
import type { Repo } from './repo.ts';

export const user = (login: string) => ({ login, type: login.endsWith('[bot]') ? 'Bot' : 'User' });

const repositoryName = (repo: Repo) => ({ name: repo.name, full_name: repo.fullName, owner: user(repo.owner) });

export function repository(repo: Repo) {
  const { login } = repo.state;
  const push = repo.canPush(login);
  return {
    ...repositoryName(repo),
    fork: !!repo.parent,
    parent: repo.parent && repositoryName(repo.parent),
    default_branch: repo.defaultBranch,
    permissions: { admin: repo.roleOf(login) === 'admin', push, pull: true },
    ...(push && {
      allow_merge_commit: repo.mergeMethods.includes('merge'),
      allow_squash_merge: repo.mergeMethods.includes('squash'),
      allow_rebase_merge: repo.mergeMethods.includes('rebase'),
    }),
  };
}

const heading = ({ number, title, body, by, state, url }: Issue) => ({
  number,
  title,
  body,
  state,
  user: user(by),
  html_url: url,
});

export const issue = (it: Issue) => ({
  ...heading(it),
  comments: it.comments.length,
  pull_request: it instanceof Pull ? { html_url: it.url } : undefined,
});

export const pullSummary = (it: Pull) => ({
  ...heading(it),
  draft: it.draft,
  merged_at: it.merged?.at,
  // GitHub gives an unmerged pull request the id of a trial merge, which is on no branch.
  merge_commit_sha: it.merged?.commit ?? 'f'.repeat(40),
  head: { label: `${it.from.owner}:${it.branch}`, ref: it.branch, sha: it.head, repo: repositoryName(it.from) },
  base: { ref: it.base, sha: it.repo.tip(it.base), repo: repositoryName(it.repo) },
});

export const pull = (it: Pull) => ({
  ...pullSummary(it),
  ...mergeability(it),
  merged: !!it.merged,
  maintainer_can_modify: it.maintainersCanPush,
});

function mergeability(it: Pull) {
  if (it.state !== 'open' || it.isComputing) return { mergeable: null, mergeable_state: 'unknown' };
  if (it.conflicts) return { mergeable: false, mergeable_state: 'dirty' };
  return { mergeable: true, mergeable_state: it.blockedBy ? 'blocked' : 'clean' };
}

/** Everyone is called a member, since that says nothing of what they may do. */
const remark = ({ id, by, body }: Remark, url: string) => ({
  id,
  body,
  user: user(by),
  html_url: `${url}${id}`,
  author_association: 'MEMBER',
});

export const comments = (it: Issue) =>
  it.comments.map((comment) => ({ ...remark(comment, `${it.url}#issuecomment-`), created_at: comment.at }));

/** A pending review is seen only by its author. */
const visibleReviews = (it: Pull): Review[] =>
  it.reviews.filter(({ state, by }) => state !== 'PENDING' || by === it.repo.state.login);

export const reviews = (it: Pull) =>
  visibleReviews(it).map((review) => ({
    ...remark(review, `${it.url}#pullrequestreview-`),
    state: review.state,
    submitted_at: review.state === 'PENDING' ? undefined : review.at,
  }));

export const reviewComments = (it: Pull) =>
  visibleReviews(it).flatMap((review) =>
    review.comments.map((comment) => ({
      ...remark(comment, `${it.url}#discussion_r`),
      pull_request_review_id: review.id,
      path: comment.path,
      line: comment.line,
      created_at: comment.at,
    })),
  );

const app = (suite: Suite) => ({ slug: suite.app, name: suite.app });

export const checkSuite = (suite: Suite) => ({
  id: suite.id,
  ...progressOf(suite),
  app: app(suite),
  created_at: suite.at,
  latest_check_runs_count: latestRuns(suite).length,
});

export const checkRun = (repo: Repo, suite: Suite, run: Run) => ({
  id: run.id,
  name: run.name,
  status: run.conclusion ? 'completed' : 'in_progress',
  conclusion: run.conclusion,
  html_url: `${repo.url}/runs/${run.id}`,
  output: { summary: run.summary },
  app: app(suite),
  check_suite: { id: suite.id },
});

export const workflowRun = (repo: Repo, suite: Suite, suites: Suite[]) => ({
  id: suite.id,
  name: suite.workflow,
  ...progressOf(suite),
  event: 'pull_request',
  workflow_id: suites.findIndex(({ workflow }) => workflow === suite.workflow) + 1,
  check_suite_id: suite.id,
  html_url: `${repo.url}/actions/runs/${suite.id}`,
});
