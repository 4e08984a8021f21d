import { existsSync } from 'node:fs';
import type { JobContext, JobOf } from '../../core/ports.ts';
import { listRefs, updateRefs } from '../git.ts';
import { findTip, refsOf, repositoryAt, type WorkspaceContext } from '../repository.ts';
import { removeMergedBranches, removePullRequestCopies, teamBranches } from '../task-branch.ts';

export async function close(
  context: WorkspaceContext,
  { team }: JobOf<'close'>,
  { submit }: JobContext,
): Promise<void> {
  const { paths } = context;
  const path = team.project?.path ?? paths.ownRepository(team.id);
  // A project that is gone must not keep its team from being deleted.
  if (!existsSync(path)) {
    await submit({ type: 'team-closed', team: team.id, branches: [] });
    return;
  }
  const repository = repositoryAt(context, path);
  const { git } = repository;
  const tip = await findTip(repository, team.base);
  await removePullRequestCopies(repository, team);
  if (tip) await removeMergedBranches(repository, team, team.base);
  const branches = [...(await teamBranches(git, team, ...(tip ? [`--no-merged=${tip}`] : []))).keys()];
  await submit({ type: 'team-closed', team: team.id, branches, repository: team.project ? undefined : path });
  // Only now: a restart before this point needs them to find the branches again.
  await updateRefs(
    git,
    [...(await listRefs(git, refsOf(team).all)).keys()].map((ref) => ['delete', ref]),
  );
}
