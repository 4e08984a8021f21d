import { SECOND } from '../../core/limits.ts';
import type { JobContext, JobOf, Submit } from '../../core/ports.ts';
import type { Team, UpstreamProblem } from '../../core/teams/record.ts';
import { messageOf } from '../../system/errors.ts';
import { pin } from '../history/copies.ts';
import type { WorkspaceContext } from '../repository.ts';
import { readBranch, refsOf, repositoryAt, repositoryOf, tipOf } from '../repository.ts';
import { addressOf, readRemoteSettings } from './settings.ts';

/** A task waits for this, and can do without it. */
const BASE_FETCH_MS = 20 * SECOND;
const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-prune',
  '--no-recurse-submodules',
  '--no-write-fetch-head',
  '--refmap=',
];

/** By project and base. Tasks that start together share one fetch, which also keeps them from racing for its refs. */
const underWay = new Map<string, Promise<UpstreamProblem | undefined>>();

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

export async function fetchBase(context: WorkspaceContext, team: Team, submit: Submit): Promise<void> {
  const { id, project, base, upstream } = team;
  if (!project) return;
  const key = `${project.path}:${base}`;
  const problem = await underWay.getOrInsertComputed(key, () =>
    fetchUpstream(context, project.path, base).finally(() => underWay.delete(key)),
  );
  if (problem?.kind !== upstream?.kind) await submit({ type: 'base-fetched', team: id, base, problem });
}

async function fetchUpstream(
  context: WorkspaceContext,
  path: string,
  base: string,
): Promise<UpstreamProblem | undefined> {
  const repository = repositoryAt(context, path);
  const settings = await readRemoteSettings(repository);
  const remote = settings.get(`branch.${base}.remote`) ?? '';
  // Any other refspec, such as a mirror's, would move the user's own branches.
  const refspecs = settings.all(`remote.${remote}.fetch`).filter((refspec) => /^\^|:refs\/remotes\//.test(refspec));
  if (refspecs.length === 0) return undefined;
  try {
    await repository.git.with({}, BASE_FETCH_MS)([...FETCH, '--', remote, ...refspecs]);
  } catch (error) {
    return { kind: 'unreachable', detail: context.secrets.mask(messageOf(error)) };
  }
  const { standing, upstream = '' } = (await readBranch(repository, base)) ?? {};
  return standing === 'diverged' ? { kind: 'diverged', detail: upstream.replace('refs/remotes/', '') } : undefined;
}
