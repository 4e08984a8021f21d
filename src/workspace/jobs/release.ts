import type { JobContext, JobOf } from '../../core/ports.ts';
import { originOf, removeJobFolders } from '../clone.ts';
import { readRecord } from '../clone-record.ts';
import { commitAt } from '../git.ts';
import type { WorkspaceContext } from '../repository.ts';
import { keepLeftovers, markAnnounced, unannounced } from '../saving/keep-leftovers.ts';
import { saveWork } from '../saving/save-work.ts';
import { openTaskClone } from '../task-clone.ts';

export async function release(context: WorkspaceContext, job: JobOf<'release'>, { submit }: JobContext): Promise<void> {
  const { task } = job;
  const folders = context.paths.job(task.id);
  const result = await save(context, job).catch((error: unknown) => ({
    saved: false,
    failure: readRecord(folders) && `${folders.workspace} (${context.describeError(error, job.team.language)})`,
  }));
  // A clone that could not be saved holds the only copy of the work.
  if (!result.failure) await removeJobFolders(folders);
  const kept = unannounced(context, task);
  const receipt = await submit({ type: 'released', task: task.id, attempt: task.attempt, kept, ...result });
  if (kept && receipt.kind !== 'ignored') await markAnnounced(context, task);
}

async function save(
  context: WorkspaceContext,
  { team, task }: JobOf<'release'>,
): Promise<{ saved: boolean; failure?: string }> {
  if (!task.hasRun) return { saved: false };
  const origin = await originOf(context, team);
  const clone = await openTaskClone(origin, task);
  // The check has saved a done task's work, and no member has run since.
  if (clone && task.state.kind !== 'done') await saveWork(clone, task, 'unfinished');
  if (clone) await keepLeftovers(clone, task);
  const branch = clone?.record.branch ?? task.git.branch;
  return {
    saved: branch !== undefined && (await commitAt(origin.repository.git, `refs/heads/${branch}`)) !== undefined,
  };
}
