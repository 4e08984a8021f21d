import { join } from 'node:path';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { Task } from '../../core/tasks/record.ts';
import { droppedStart } from '../changes.ts';
import { borrow, type Clone, checkOut, createClone, fetchMissingFiles, originOf, remember } from '../clone.ts';
import { cloneBase } from '../clones.ts';
import { entryAt } from '../files.ts';
import { commitAt, updateRefs } from '../git.ts';
import { isMerged, pinAdditions } from '../history/copies.ts';
import { replay, stack } from '../history/replay.ts';
import { fetchBase } from '../remotes/fetch.ts';
import { refsOf, tipOf, type WorkspaceContext } from '../repository.ts';
import { commitWork, isRebasing } from '../saving/commit-work.ts';
import { rescueLeftCommits } from '../saving/left-commits.ts';
import { signWork, transferWork } from '../saving/save-work.ts';
import { noteProvided, uncommittedFiles } from '../saving/unsaved-files.ts';
import { planBranch, reserveBranch } from '../task-branch.ts';
import { openTaskClone } from '../task-clone.ts';
import { completeClone, type Failure, runSetup, setupOf, type Terms } from '../team-commands.ts';
import { applySnapshot, countUncommitted } from '../uncommitted.ts';

const SETUP_OUTPUT_LENGTH = 1200;

export async function prepare(
  context: WorkspaceContext,
  { team, task, confinement }: JobOf<'prepare'>,
  { submit, signal }: JobContext,
): Promise<void> {
  const origin = await originOf(context, team);
  // Until a member has run, a new clone loses nothing, and has the newest work of the base and the predecessors.
  const leftOut = task.hasRun || task.git.wip ? undefined : countUncommitted(origin);
  const existing = task.hasRun ? await openTaskClone(origin, task) : undefined;
  const clone = existing ?? (await createClone(origin, task.id, await reserveBranch(origin, task)));
  // Only the member can finish a rebase, so it has to be let in. The merge is tried again when the work is done.
  if (!isRebasing(clone)) await takeIn(clone, task);
  if (task.git.wip && !task.hasRun) await applySnapshot(clone, task.git.wip);

  const about = { task: task.id, attempt: task.attempt };
  const { branch, conflicts } = clone.record;
  const failure = await setUp(clone, { confinement, access: task.grants, signal });
  if (failure?.hostToAsk) {
    await submit({ type: 'host-needed', ...about, host: failure.hostToAsk });
    return;
  }
  const setupFailure = failure && { command: failure.command, output: failure.output.slice(-SETUP_OUTPUT_LENGTH) };
  await submit({ type: 'prepared', ...about, branch, conflicts, leftOut: await leftOut, setupFailure });
  if (conflicts.length > 0) remember(clone, { conflicts: [] });
}

/** The setup runs once in a clone, and what it leaves there is not the member's work. */
async function setUp(clone: Clone, terms: Terms): Promise<Failure | undefined> {
  await completeClone(clone);
  const setup = setupOf(clone);
  if (!setup || clone.record.setup === setup || terms.confinement === 'forbidden') return undefined;
  const failure = await noteProvided(clone, () => runSetup(clone, setup, terms));
  if (!failure) remember(clone, { setup });
  return failure;
}

/** Takes in the predecessors' work, the branches to pull, and whatever the user has added to the task's branch. */
async function takeIn(clone: Clone, task: Task): Promise<void> {
  const { git, team, repository, folders } = clone;
  const predecessors = await missingFrom(
    clone,
    task.after.map(({ commit }) => commit),
  );
  const branches = await missingFrom(clone, await branchTips(clone, task));
  const pullsBase = task.git.pull.includes(team.base);
  if (predecessors.length === 0 && branches.length === 0 && !pullsBase) return;

  const tip = await tipOf(repository, team.base);
  await commitWork(clone, task);
  await transferWork(clone);
  const own = clone.record.commit;
  if (pullsBase) await advanceBase(clone, tip);
  const uncommitted = (await uncommittedFiles(clone)).filter((path) => entryAt(join(folders.workspace, path)));
  await borrow(clone, uncommitted, async () => {
    const conflicts = pullsBase ? await moveOnto(clone, tip, own) : [];
    for (const commit of predecessors) {
      conflicts.push(...(await replay(clone, { commit, droppedStart: await droppedStart(clone, commit, tip) })));
    }
    for (const branch of branches) {
      conflicts.push(...(await stack(clone, branch, { commit: await git(['rev-parse', 'HEAD']), isOwn: true }, tip)));
    }
    const commit = await git(['rev-parse', 'HEAD']);
    remember(clone, { commit, conflicts: [...new Set([...clone.record.conflicts, ...conflicts])] });
  });
  if (!clone.owner) return;
  // Checkpoints will rest on this commit, and what has once been saved is not signed later.
  await transferWork(clone);
  await signWork(clone);
}

async function advanceBase(clone: Clone, tip: string): Promise<void> {
  const { git, repository, team } = clone;
  await updateRefs(repository.git, [['update', `${refsOf(team).bases}/${tip}`, tip]]);
  await fetchMissingFiles(clone, tip);
  await git(['update-ref', '--no-deref', `refs/heads/${team.base}`, tip]);
  // The member may have committed to its copy of the base.
  await rescueLeftCommits(clone, [clone.record.commit]);
}

async function branchTips(clone: Clone, task: Task): Promise<(string | undefined)[]> {
  const { repository, team, record } = clone;
  const pulled = task.git.pull.filter((name) => name !== team.base);
  return Promise.all([
    ...pulled.map(async (name) => (await pinAdditions(clone, name)) ?? commitAt(repository.git, `refs/heads/${name}`)),
    task.git.branch ? pinAdditions(clone, record.branch) : undefined,
  ]);
}

async function missingFrom(clone: Clone, candidates: (string | undefined)[]): Promise<string[]> {
  const commits = candidates.filter((commit) => commit !== undefined);
  const isThere = await Promise.all(commits.map((commit) => isMerged(clone, commit, clone.record.commit, clone.git)));
  return commits.filter((_, index) => !isThere[index]);
}

async function moveOnto(clone: Clone, tip: string, own: string): Promise<string[]> {
  await checkOut(clone, tip);
  return replay(clone, { commit: own, isOwn: true, droppedStart: await droppedStart(clone, own, tip) });
}

export async function cloneForPlan(
  context: WorkspaceContext,
  { team, plan }: JobOf<'clone-for-plan'>,
  { submit }: JobContext,
): Promise<void> {
  const origin = await originOf(context, team);
  await fetchBase(context, team, submit);
  await cloneBase(origin, plan.id);
  await submit({
    type: 'plan-cloned',
    plan: plan.id,
    attempt: plan.attempt,
    branch: await planBranch(origin, plan.id),
  });
}
