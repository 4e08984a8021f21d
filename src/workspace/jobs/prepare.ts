import { UserError } from '../../core/errors.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { Task } from '../../core/tasks/record.ts';
import { droppedStart } from '../changes.ts';
import { borrow, type Clone, checkOut, createClone, openClone, originOf, remember } from '../clone.ts';
import { commitWork, UnfinishedWork } from '../commit-work.ts';
import { commitAt, isAncestor, updateRefs } from '../git.ts';
import { mergeIn } from '../merge-in.ts';
import { refsOf, tipOf, type WorkspaceContext } from '../repository.ts';
import { transferWork } from '../save-work.ts';
import { fillSubmodules } from '../submodules.ts';
import { planBranch, reserveBranch } from '../task-branch.ts';
import { runSetup } from '../team-commands.ts';

const SETUP_OUTPUT_LENGTH = 1200;

export async function prepare(
  context: WorkspaceContext,
  { team, task, confinement }: JobOf<'prepare'>,
  { submit, signal }: JobContext,
): Promise<void> {
  const origin = await originOf(context, team);
  const clone =
    (await openClone(origin, task.id)) ?? (await createClone(origin, task.id, await reserveBranch(origin, task)));
  await takeIn(clone, task).catch((error: unknown) => {
    // Only the member can finish it, so it has to be let in. The merge is tried again when the work is done.
    if (!(error instanceof UnfinishedWork)) throw error;
  });

  const { branch, conflicts } = clone.record;
  const failure = await runSetup(clone, { confinement, access: task.grants, signal });
  if (failure?.hostToAsk) {
    await submit({ type: 'host-needed', task: task.id, attempt: task.attempt, host: failure.hostToAsk });
    return;
  }
  // A conflict may be what broke it. It runs again before the check, when the member has resolved that.
  if (failure && conflicts.length === 0) {
    throw new UserError({
      code: 'setup-failed',
      command: failure.command,
      output: failure.output.slice(-SETUP_OUTPUT_LENGTH),
    });
  }
  await submit({ type: 'prepared', task: task.id, attempt: task.attempt, branch, conflicts });
  if (conflicts.length > 0) remember(clone, { conflicts: [] });
}

/** Merges in the predecessors' work, the branches to pull, and whatever the user has added to the task's branch. */
async function takeIn(clone: Clone, task: Task): Promise<void> {
  const { git, team } = clone;
  const others = await otherWork(clone, task);
  const pullsBase = task.git.pull.includes(team.base);
  if (others.length === 0 && !pullsBase) return;

  const tip = await tipOf(clone.repository, team.base);
  const own = await commitWork(clone, task.title);
  await transferWork(clone);
  await borrow(clone, async () => {
    const conflicts = pullsBase ? await moveOnto(clone, tip, own, task.title) : [];
    for (const { commit, message } of others) {
      conflicts.push(
        ...(await mergeIn(clone, { commit, message, droppedStart: await droppedStart(clone, commit, tip) })),
      );
    }
    const commit = await git(['rev-parse', 'HEAD']);
    remember(clone, { commit, conflicts: [...new Set([...clone.record.conflicts, ...conflicts])] });
  });
}

async function otherWork(
  { git, repository, team, record }: Clone,
  task: Task,
): Promise<{ commit: string; message: string }[]> {
  const work = task.after.flatMap(({ commit, number, title }) =>
    commit ? [{ commit, message: `Merge #${number}: ${title}` }] : [],
  );
  for (const branch of task.git.pull.filter((name) => name !== team.base)) {
    const commit = await commitAt(repository.git, `refs/heads/${branch}`);
    if (commit) work.push({ commit, message: `Merge ${branch}` });
  }
  const onBranch = task.git.branch && (await commitAt(repository.git, `refs/heads/${record.branch}`));
  if (onBranch && onBranch !== (await commitAt(repository.git, `${refsOf(team).work}/${record.branch}`))) {
    work.push({ commit: onBranch, message: `Merge ${record.branch}` });
  }
  const isThere = await Promise.all(work.map(({ commit }) => isAncestor(git, commit, record.commit)));
  return work.filter((_, index) => !isThere[index]);
}

/** Merges the work into the base rather than the reverse, so that the base's first parents stay its own. */
async function moveOnto(clone: Clone, tip: string, own: string, title: string): Promise<string[]> {
  const { git, repository, team } = clone;
  await updateRefs(repository.git, [['update', `${refsOf(team).bases}/${tip}`, tip]]);
  await git(['update-ref', '--no-deref', `refs/heads/${team.base}`, tip]);
  const dropped = await droppedStart(clone, own, tip);
  if (!dropped && (await isAncestor(git, tip, own))) return [];
  await checkOut(clone, tip);
  return mergeIn(clone, { commit: own, message: title, droppedStart: dropped });
}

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
