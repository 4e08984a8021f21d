import type { MergeMethod } from './bare-repository.ts';
import { latestRuns } from './ci.ts';
import * as payload from './payloads.ts';
import { found, invalid, Refusal } from './refusal.ts';
import type { Repo } from './repo.ts';
import type { State } from './state.ts';

export interface Context {
  state: State;
  params: Record<string, string | undefined>;
  query: URLSearchParams;
  body: Record<string, string | undefined>;
  /** The page of these that the request asks for. */
  page<T>(items: T[]): T[];
}

/** A route that gives a URL redirects to it. */
type Route = (context: Context) => object | URL;

const LEGACY_ROLES: Record<string, string> = { maintain: 'write', triage: 'read' };
const METHOD_NAMES = { merge: 'Merge commits', squash: 'Squash merges', rebase: 'Rebase merges' };

const repoOf = ({ state, params }: Context) => found(state.repo(params.owner, params.repo));
const issueOf = (c: Context) => found(repoOf(c).issues[Number(c.params.issue_number) - 1]);
const pullOf = (c: Context) => found(repoOf(c).pulls.find(({ number }) => number === Number(c.params.pull_number)));
const ciOf = (c: Context) => repoOf(c).ci(c.params.ref ?? c.query.get('head_sha') ?? '');
const counted = (c: Context, name: string, items: object[]) => ({ total_count: items.length, [name]: c.page(items) });

export function findRun(repo: Repo, id: string | undefined) {
  const suites = repo.checks.values().flatMap((ci) => ci.suites);
  return suites.flatMap((suite) => suite.runs.map((run) => ({ suite, run }))).find(({ run }) => run.id === Number(id));
}

/** By operation id. There is none for posting a comment or a review, so a bot that tries fails its test. */
export const ROUTES: Record<string, Route> = {
  'users/get-authenticated': ({ state }) => payload.user(state.login),
  'repos/get': (c) => payload.repository(repoOf(c)),
  'repos/get-collaborator-permission-level'(c) {
    const repo = repoOf(c);
    if (!repo.canPush(c.state.login)) throw new Refusal(403, 'Must have push access to view collaborator permission.');
    const role = repo.roleOf(c.params.username ?? '');
    return { permission: LEGACY_ROLES[role] ?? role, role_name: role };
  },

  'issues/get': (c) => payload.issue(issueOf(c)),
  'issues/list-comments': (c) => c.page(payload.comments(issueOf(c))),

  'pulls/get': (c) => payload.pull(pullOf(c)),
  'pulls/list-reviews': (c) => c.page(payload.reviews(pullOf(c))),
  'pulls/list-review-comments': (c) => c.page(payload.reviewComments(pullOf(c))),
  'pulls/list'(c) {
    const [state, head] = [c.query.get('state') ?? 'open', c.query.get('head')];
    const pulls = repoOf(c).pulls.filter((pull) => {
      // GitHub ignores a head that names no owner.
      const [owner, branch] = head?.includes(':') ? head.split(':') : [pull.from.owner, pull.branch];
      const isFromHead = pull.from === c.state.repo(owner, pull.from.name) && pull.branch === branch;
      return isFromHead && (state === 'all' || state === pull.state);
    });
    return c.page(pulls.toReversed()).map(payload.pullSummary);
  },
  'pulls/create': createPull,
  'pulls/merge': mergePull,

  'checks/list-suites-for-ref': (c) => counted(c, 'check_suites', ciOf(c).suites.map(payload.checkSuite)),
  'checks/list-for-ref'(c) {
    const runs = ciOf(c).suites.flatMap((suite) =>
      latestRuns(suite).map((run) => payload.checkRun(repoOf(c), suite, run)),
    );
    return counted(c, 'check_runs', runs.toReversed());
  },
  'checks/get'(c) {
    const { suite, run } = found(findRun(repoOf(c), c.params.check_run_id));
    return payload.checkRun(repoOf(c), suite, run);
  },
  'repos/get-combined-status-for-ref'(c) {
    const statuses = [...ciOf(c).statuses].map(([context, { at, ...status }]) => ({
      context,
      ...status,
      created_at: at,
    }));
    const states = new Set(statuses.map(({ state }) => (state === 'error' ? 'failure' : state)));
    // With no statuses at all, GitHub says "pending".
    const state = ['failure', 'pending', 'success'].find((candidate) => states.has(candidate)) ?? 'pending';
    return { state, ...counted(c, 'statuses', statuses) };
  },
  'actions/list-workflow-runs-for-repo'(c) {
    const suites = ciOf(c).suites.filter((suite) => suite.workflow);
    return counted(
      c,
      'workflow_runs',
      suites.map((suite) => payload.workflowRun(repoOf(c), suite, suites)).toReversed(),
    );
  },
  'actions/download-job-logs-for-workflow-run'(c) {
    const repo = repoOf(c);
    found(findRun(repo, c.params.job_id)?.run.log);
    return new URL(`/${repo.fullName}/${c.params.job_id}?sig=made-up`, c.state.storageUrl);
  },
};

function createPull(c: Context) {
  const repo = repoOf(c);
  const { title, body, head = '', base = '' } = c.body;
  const [owner, branch = ''] = head.includes(':') ? head.split(':') : [repo.owner, head];
  const from = c.state.repo(owner, repo.name);
  const tip = from?.branches.get(branch);
  if (!title) throw invalid({ field: 'title', code: 'missing_field' });
  if (title.length > 256) throw invalid({ field: 'title', message: 'title is too long (maximum is 256 characters)' });
  if (body && body.length > 65_536) throw invalid({ message: 'body is too long (maximum is 65536 characters)' });
  if (!repo.branches.has(base)) throw invalid({ field: 'base', code: 'invalid' });
  if (!from || !tip) throw invalid({ field: 'head', code: 'invalid' });
  if (!from.canPush(c.state.login)) throw invalid({ message: 'must be a collaborator' });
  if (repo.pulls.some((it) => it.state === 'open' && it.from === from && it.branch === branch && it.base === base)) {
    throw invalid({ message: `A pull request already exists for ${from.owner}:${branch}.` });
  }
  repo.copyCommit(from, tip, 'refs/compare/head');
  if (repo.bare.isAncestor(tip, repo.tip(base))) throw invalid({ message: `No commits between ${base} and ${branch}` });
  // Whether it conflicts is never known at once.
  return {
    ...payload.pull(repo.openPull({ title, body, from, branch, base })),
    mergeable: null,
    mergeable_state: 'unknown',
  };
}

function mergePull(c: Context) {
  const pull = pullOf(c);
  const { repo } = pull;
  const method = (c.body.merge_method ?? 'merge') as MergeMethod;
  if (!repo.canPush(c.state.login)) throw new Refusal(404, 'Not Found');
  if (pull.state !== 'open' || pull.conflicts) throw new Refusal(405, 'Pull Request is not mergeable');
  if (pull.draft) throw new Refusal(405, 'Pull Request is still a draft');
  if (c.body.sha && c.body.sha !== pull.head) {
    throw new Refusal(409, 'Head branch was modified. Review and try the merge again.');
  }
  if (pull.blockedBy) throw new Refusal(405, pull.blockedBy);
  if (!repo.mergeMethods.includes(method)) {
    throw new Refusal(405, `${METHOD_NAMES[method]} are not allowed on this repository.`);
  }
  return { sha: pull.merge(method), merged: true, message: 'Pull Request successfully merged' };
}
