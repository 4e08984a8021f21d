import type { JobContext, JobOf } from '../../core/ports.ts';
import { createClone, originOf } from '../clone.ts';
import type { WorkspaceContext } from '../context.ts';
import { tipOf } from '../repository.ts';
import { fillSubmodules } from '../submodules.ts';
import { planBranch } from '../task-branch.ts';

export async function cloneForPlan(
  context: WorkspaceContext,
  { team, plan }: JobOf<'clone-for-plan'>,
  { submit }: JobContext,
): Promise<void> {
  const origin = await originOf(context, team);
  const commit = await tipOf(origin.repository, team.base);
  await fillSubmodules(await createClone(origin, plan.id, { branch: team.base, commit }));
  await submit({
    type: 'plan-cloned',
    plan: plan.id,
    attempt: plan.attempt,
    branch: await planBranch(origin, plan.id),
  });
}
