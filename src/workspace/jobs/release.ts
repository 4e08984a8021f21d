import type { JobContext, JobOf } from '../../core/ports.ts';
import { openClone, originOf, removeJobFolders } from '../clone.ts';
import { readRecord } from '../clone-record.ts';
import { commitAt } from '../git.ts';
import type { WorkspaceContext } from '../repository.ts';
import { saveWork } from '../save-work.ts';

export async function release(context: WorkspaceContext, job: JobOf<'release'>, { submit }: JobContext): Promise<void> {
  const { task } = job;
  const folders = context.paths.job(task.id);
  const result = await save(context, job).catch((error: unknown) => ({
    saved: false,
    kept: readRecord(folders) && `${folders.workspace} (${context.describeError(error, job.team.language)})`,
  }));
  // A clone that could not be saved holds the only copy of the work.
  if (!result.kept) await removeJobFolders(folders);
  await submit({ type: 'released', task: task.id, attempt: task.attempt, ...result });
}

async function save(
  context: WorkspaceContext,
  { team, task }: JobOf<'release'>,
): Promise<{ saved: boolean; kept?: string }> {
  const origin = await originOf(context, team);
  // The check has saved a done task's work, and no member has run since.
  const clone = task.state.kind === 'done' ? undefined : await openClone(origin, task.id);
  if (clone) await saveWork(clone, task.title);
  const branch = clone?.record.branch ?? task.git.branch;
  return {
    saved: branch !== undefined && (await commitAt(origin.repository.git, `refs/heads/${branch}`)) !== undefined,
  };
}
