import { existsSync } from 'node:fs';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { Team } from '../../core/teams/record.ts';
import { commitAt, type Git, listRefs, updateRefs } from '../git.ts';
import { refsOf, repositoryAt, type WorkspaceContext } from '../repository.ts';
import { SPARE_SUFFIX } from '../task-branch.ts';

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
  const { git } = repositoryAt(context, path);
  const branches = await unmergedBranches(git, team);
  await submit({ type: 'team-closed', team: team.id, branches, repository: team.project ? undefined : path });
  // Only now: a restart before this point needs them to find the branches again.
  await updateRefs(
    git,
    [...(await listRefs(git, refsOf(team).all)).keys()].map((ref) => ['delete', ref]),
  );
}

async function unmergedBranches(git: Git, team: Team): Promise<string[]> {
  const namesUnder = async (folder: string, ...filter: string[]): Promise<string[]> =>
    [...(await listRefs(git, ...filter, folder)).keys()].map((ref) => ref.slice(folder.length + 1));
  const tip = await commitAt(git, `refs/heads/${team.base}`);
  const ours = await namesUnder(refsOf(team).work);
  const unmerged = await namesUnder('refs/heads', '--sort=version:refname', ...(tip ? [`--no-merged=${tip}`] : []));
  return unmerged.filter((name) => ours.some((branch) => name === branch || name.startsWith(branch + SPARE_SUFFIX)));
}
