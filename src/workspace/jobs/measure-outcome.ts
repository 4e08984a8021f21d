import type { Outcome } from '../../core/outcomes/record.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import { measure } from '../changes.ts';
import { originOf } from '../clone.ts';
import { findFlags } from '../flags/find-flags.ts';
import { revisions } from '../git.ts';
import type { WorkspaceContext } from '../repository.ts';
import { repositoryAt, tipOf } from '../repository.ts';
export async function measureOutcome(
  context: WorkspaceContext,
  { team, outcome }: JobOf<'measure-outcome'>,
  { submit }: JobContext,
): Promise<void> {
  const { id, work } = outcome;
  if (!work) return;
  const origin = await originOf(context, team);
  const changes = await measure(origin, work.commit, await tipOf(origin.repository, work.base));
  if (changes.files === 0) {
    await submit({ type: 'outcome-measured', outcome: id });
    return;
  }
  const commands = [team.check, team.setup].filter((command) => command !== undefined);
  // These do not come from comparing the work with its base.
  const fromCheck = outcome.flags.filter(({ kind }) => kind === 'needs-own-tests' || kind === 'drops-uncommitted');
  const flags = [...fromCheck, ...(await findFlags(origin.repository.git, changes, commands))];
  await submit({ type: 'outcome-measured', outcome: id, rest: { changes, flags } });
}

/** One walk for each base, however many results wait for it. */
export async function mergedAmong(context: WorkspaceContext, outcomes: Outcome[]): Promise<string[]> {
  const works = outcomes.flatMap(({ id, work }) =>
    work?.project && !work.isOwnBase ? { ...work, id, project: work.project } : [],
  );
  const groups = Map.groupBy(works, ({ project, base }) => `${project}:${base}`);
  const merged = [...groups.values()].map(async (group) => {
    const [{ project, base }] = group as [(typeof works)[number]];
    const repository = repositoryAt(context, project);
    const walk = revisions(
      group.map(({ commit }) => commit),
      [await tipOf(repository, base)],
    );
    const unmerged = new Set((await repository.git(['rev-list', '--stdin'], walk)).split('\n'));
    return group.filter(({ commit }) => !unmerged.has(commit)).map(({ id }) => id);
  });
  // A project or a base that is gone is reported when Merge is tapped.
  return (await Promise.allSettled(merged)).flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
}
