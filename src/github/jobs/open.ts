import { problemOf, refuse } from '../../core/errors.ts';
import type { EventOf } from '../../core/events.ts';
import type { Outcome } from '../../core/outcomes/record.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { Language } from '../../core/values.ts';
import type { PullRequestDeps } from '../deps.ts';
import { nameOf, remotesOnGitHub } from '../deps.ts';
import { describePullRequest } from '../describe.ts';
import type { Repository } from '../types.ts';
import { patiently } from './patiently.ts';

type Work = NonNullable<Outcome['work']>;
type Result = EventOf<'pr-ended'>['result'];

const NAMES_TRIED = 20;

/** Each step can be repeated: a push of what is there does nothing, and a pull request that exists is found. */
export async function openOnGitHub(
  deps: PullRequestDeps,
  { outcome, team }: JobOf<'open-pr'>,
  { submit, signal }: JobContext,
): Promise<void> {
  const result = await patiently(deps, signal, () => publish(deps, outcome, team?.language ?? 'en', signal));
  await submit({ type: 'pr-ended', outcome: outcome.id, result });
}

async function publish(
  deps: PullRequestDeps,
  outcome: Outcome,
  language: Language,
  signal: AbortSignal,
): Promise<Result> {
  const { github, remotes, describeError } = deps;
  const { work } = outcome;
  if (!work?.project) throw new Error('This outcome has no changes to a project.');
  if (work.onto) {
    const { remote, headRepository: repository, headBranch: branch } = work.onto;
    try {
      await remotes.push(outcome, { remote, repository, branch });
      return { status: 'on-github', place: work.onto };
    } catch (error) {
      if (!problemOf(error, 'branch-moved')) throw error;
      return { status: 'failed', detail: describeError(error, language), isBehind: true };
    }
  }

  const all = await remotes.list(work.project, work.base);
  const [usual = refuse({ code: 'no-remote' })] = all;
  const onGitHub = await remotesOnGitHub(deps, all);
  if (onGitHub[0]?.name !== usual.name) {
    await remotes.push(outcome, { remote: usual.name, branch: work.branch });
    return { status: 'pushed', url: compareLink(usual.url, work) };
  }

  const { remote, head, target, base } = await routeOf(deps, onGitHub, work, signal);
  const branch = await pushToFreeBranch(deps, outcome, remote, work.branch);
  const text = describePullRequest(
    outcome,
    await remotes.titlesOf(outcome),
    deps.describeChecks(outcome, language),
    nameOf(target),
  );
  const request = {
    repository: target,
    head: { owner: head.owner, branch, commit: work.commit },
    base,
    ...text,
  };
  const opened = await github.openPullRequest(request, signal);
  return {
    status: 'on-github',
    place: { remote, repository: nameOf(target), headRepository: nameOf(head), headBranch: branch, ...opened },
  };
}

/** GitHub keeps the branches of old pull requests, such as those of an earlier team that had the same name. */
async function pushToFreeBranch(
  { remotes }: PullRequestDeps,
  outcome: Outcome,
  remote: string,
  name: string,
): Promise<string> {
  for (let count = 1; ; count++) {
    const branch = count === 1 ? name : `${name}-${count}`;
    try {
      await remotes.push(outcome, { remote, branch });
      return branch;
    } catch (error) {
      if (!problemOf(error, 'branch-moved') || count === NAMES_TRIED) throw error;
    }
  }
}

/** The work goes to the first remote that takes the owner's pushes. The request goes to what the base tracks, or else to a fork's parent. */
async function routeOf(
  { github }: PullRequestDeps,
  remotes: Awaited<ReturnType<typeof remotesOnGitHub>>,
  work: Work,
  signal: AbortSignal,
): Promise<{ remote: string; head: Repository; target: Repository; base: string }> {
  const reads = await Promise.allSettled(
    remotes.map(async (remote) => ({ ...remote, ...(await github.readRepository(remote.repository, signal)) })),
  );
  // A remote that is gone matters only if it is the one that git would use.
  if (reads[0]?.status === 'rejected') throw reads[0].reason;
  const known = reads.flatMap((read) => (read.status === 'fulfilled' ? read.value : []));
  const own = known.find(({ canPush }) => canPush) ?? known[0] ?? refuse({ code: 'no-remote' });
  const tracked = known.find(({ tracks }) => tracks);
  const chosen = known.find(({ isChosenBase }) => isChosenBase) ?? (tracked === own ? undefined : tracked);
  return {
    remote: own.name,
    head: own.repository,
    target: chosen?.repository ?? own.parent ?? own.repository,
    base: tracked?.tracks ?? work.base,
  };
}

/** The page that offers to open the request, for a remote that is on the web. GitHub, GitLab and Gitea share its form. */
function compareLink(remote: string, { base, branch }: Work): string | undefined {
  const [, host, path] =
    /^https?:\/\/(?:[^/]*@)?([^/]+)\/(.+)$/.exec(remote) ??
    /^(?:ssh|git):\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/(.+)$/.exec(remote) ??
    /^(?:[^/]*@)?([^/:]+):(?!\/)(.+)$/.exec(remote) ??
    [];
  const range = `${base}...${branch}`.split('/').map(encodeURIComponent).join('/');
  return path && `https://${host}/${path.replace(/(\.git)?\/?$/, '')}/compare/${range}`;
}
