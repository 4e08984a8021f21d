import type { Clones, ReviewMaterial } from '../core/ports.ts';
import type { ReviewRequest } from '../core/reviews/jobs.ts';
import type { Origin } from './clone.ts';
import { createClone, originOf, removeJobFolders, sharedRefs } from './clone.ts';
import { patchOf } from './diff/patch.ts';
import { earlierTree } from './diff/since.ts';
import { commitAt } from './git.ts';
import { compare } from './history/copies.ts';
import type { WorkspaceContext } from './repository.ts';
import { tipOf } from './repository.ts';
import { fillSubmodules } from './submodules.ts';
import { completeClone, runSetup, setupOf } from './team-commands.ts';
export function createClones(context: WorkspaceContext): Clones {
  return {
    ofBase: async (team, id) => cloneBase(await originOf(context, team), id),
    async forReview({ team, request, confinement }, signal) {
      const origin = await originOf(context, team);
      const { id, changes, access } = request;
      const [clone, compared] = await Promise.all([
        sharedRefs(origin).then((refs) => createClone(origin, id, { branch: 'review', commit: changes.commit, refs })),
        startOfReview(origin, request),
      ]);
      const patch = await patchOf(origin.repository.git, { ...compared, commit: changes.commit }, context.secrets.mask);
      await completeClone(clone);
      const command = confinement === 'forbidden' ? undefined : setupOf(clone);
      const setup = command
        ? { command, hasFailed: !!(await runSetup(clone, command, { confinement, access, signal })) }
        : undefined;
      return { ...compared, patch: String(patch.data), isCut: patch.isCut, setup };
    },
    remove: (id) => removeJobFolders(context.paths.job(id)),
  };
}

export async function cloneBase(origin: Origin, id: string): Promise<void> {
  const { repository, team } = origin;
  await fillSubmodules(
    await createClone(origin, id, { branch: team.base, commit: await tipOf(repository, team.base) }),
  );
}

/** What has had a review is left out: the work as the last one saw it, and the tasks that it builds on. */
async function startOfReview(
  origin: Origin,
  { changes: { start, commit }, builtOn, earlier }: ReviewRequest,
): Promise<Pick<ReviewMaterial, 'start' | 'isSecondLook'>> {
  const { git } = origin.repository;
  if (earlier && (await commitAt(git, earlier.commit))) {
    return { start: await earlierTree(origin, earlier.commit, start), isSecondLook: true };
  }
  let reviewed = start;
  for (const { id } of builtOn.length > 0 ? await compare(origin, commit, start) : []) {
    const lacking = await Promise.all(builtOn.map((predecessor) => compare(origin, id, predecessor)));
    if (lacking.every((commits) => commits.some((other) => other.id === id && !other.isHeld))) break;
    reviewed = id;
  }
  return { start: reviewed, isSecondLook: false };
}
