import { SECOND } from '../../core/limits.ts';
import type { JobContext, JobOf, Submit } from '../../core/ports.ts';
import type { Team, UpstreamProblem } from '../../core/teams/record.ts';
import { messageOf } from '../../system/errors.ts';
import { pin } from '../history/copies.ts';
import type { Repository, WorkspaceContext } from '../repository.ts';
import { readBranch, refsOf, repositoryAt, repositoryOf, tipOf } from '../repository.ts';
import { addressOf, readRemoteSettings } from './settings.ts';

/** A task waits for this, and can do without it. */
const BASE_FETCH_MS = 20 * SECOND;
export const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-prune',
  '--no-recurse-submodules',
  '--no-write-fetch-head',
  '--refmap=',
];

/** Tasks that start together share one fetch, which also keeps them from racing for its refs. */
const underWay = new Map<string, Promise<string>>();

/** Brings the project up to date with whatever a task is about to start from, or to take in. */
export async function fetchForTask(
  context: WorkspaceContext,
  { team, task }: JobOf<'prepare'>,
  { submit }: Pick<JobContext, 'submit'>,
): Promise<void> {
  const { copies, pull } = task.git;
  if (!copies) {
    if (!task.hasRun || pull.length > 0) await fetchBase(context, team, submit);
    return;
  }
  const repository = await repositoryOf(context, team);
  const settings = await readRemoteSettings(repository);
  for (const { branch, ref, remote, ...copy } of task.hasRun && pull.length === 0 ? [] : copies) {
    const refspecs = [`refs/heads/${branch}`, `${refsOf(team).work}/${branch}`].map((name) => `+${ref}:${name}`);
    await repository.git([...FETCH, '--', addressOf(settings, remote, copy.repository), ...refspecs]);
    await pin({ repository, team }, await tipOf(repository, branch));
  }
}

export async function fetchBase(
  context: WorkspaceContext,
  { id, project, base, upstream }: Team,
  submit: Submit,
  timeLimitMs = BASE_FETCH_MS,
): Promise<void> {
  if (!project) return;
  const repository = repositoryAt(context, project.path);
  const problem = await fetchUpstream(repository, base, timeLimitMs).catch(
    (error): UpstreamProblem => ({ kind: 'unreachable', detail: context.secrets.mask(messageOf(error)) }),
  );
  if (problem?.kind !== upstream?.kind) await submit({ type: 'base-fetched', team: id, base, problem });
}

async function fetchUpstream(
  repository: Repository,
  base: string,
  timeLimitMs: number,
): Promise<UpstreamProblem | undefined> {
  const settings = await readRemoteSettings(repository);
  const remote = settings.get(`branch.${base}.remote`) ?? '';
  // Any other refspec, such as a mirror's, would move the user's own branches.
  const refspecs = settings.all(`remote.${remote}.fetch`).filter((refspec) => /^\^|:refs\/remotes\//.test(refspec));
  if (refspecs.length === 0) return undefined;

  function fetch(wanted: string[]): Promise<string> {
    const key = [repository.path, remote, ...wanted].join('\0');
    const git = repository.git.with({}, timeLimitMs);
    return underWay.getOrInsertComputed(key, () =>
      git([...FETCH, '--', remote, ...wanted]).finally(() => underWay.delete(key)),
    );
  }

  await fetch(refspecs).catch(async (error) => {
    // One other branch can fail the whole fetch, as when it has the name of a folder of branches that were deleted.
    const { upstream } = (await readBranch(repository, base)) ?? {};
    if (!upstream || !/lock ref|local refs|refname conflict/.test(messageOf(error))) throw error;
    await fetch([`+${settings.get(`branch.${base}.merge`)}:${upstream}`]);
  });
  const { standing, upstream = '' } = (await readBranch(repository, base)) ?? {};
  return standing === 'diverged' ? { kind: 'diverged', detail: upstream.replace('refs/remotes/', '') } : undefined;
}
