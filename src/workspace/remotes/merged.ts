import { MINUTE } from '../../core/limits.ts';
import type { Remotes } from '../../core/ports.ts';
import { readCommits } from '../history/commits.ts';
import { noteCopies } from '../history/copies.ts';
import { refsOf, repositoryOf, type WorkspaceContext } from '../repository.ts';
import { FETCH, fetchBase } from './fetch.ts';
import { addressOf, readRemoteSettings } from './settings.ts';

/**
 * A squash or a rebase on the host lands copies of a pull request's commits. Unless that is noted, its work would go on
 * counting as unmerged, and would come again with whatever builds on it.
 */
export async function noteMergedOnHost(
  context: WorkspaceContext,
  ...[team, { remote, repository: name, number }, { head, mergeCommit }, submit]: Parameters<Remotes['noteMerged']>
): Promise<void> {
  const repository = await repositoryOf(context, team);
  const address = addressOf(await readRemoteSettings(repository), remote, name);
  const { pinned } = refsOf(team);
  const refspecs = [`+refs/pull/${number}/head:${pinned}/${head}`, `+${mergeCommit}:${pinned}/${mergeCommit}`];
  await repository.git.with({}, MINUTE)([...FETCH, '--', address, ...refspecs]);
  const copied = await readCommits(repository.git, head, [mergeCommit]);
  if (copied.length > 0) await noteCopies({ repository, team }, new Map([[mergeCommit, copied.map(({ id }) => id)]]));
  await fetchBase(context, team, submit);
}
