import type { JobContext, JobOf } from '../../team/jobs.ts';
import { openClone, originOf, removeDesk } from '../clone.ts';
import { readRecord } from '../clone-record.ts';
import type { WorkspaceContext } from '../context.ts';
import { commitAt } from '../git.ts';
import { saveWork } from '../save-work.ts';
import { baseDeskId } from '../verdict.ts';

export async function release(context: WorkspaceContext, job: JobOf<'release'>, { submit }: JobContext): Promise<void> {
  const { task } = job;
  const desk = context.places.desk(task.id);
  const result = await save(context, job).catch((error: Error) => ({
    saved: false,
    kept: readRecord(desk) && `${desk.workspace} (${context.secrets.mask(error.message)})`,
  }));
  // A clone that could not be saved holds the only copy of the work.
  if (!result.kept) await removeDesk(desk);
  await removeDesk(context.places.desk(baseDeskId(task.id)));
  await submit({ type: 'released', task: task.id, attempt: task.attempt, ...result });
}

async function save(
  context: WorkspaceContext,
  { team, task }: JobOf<'release'>,
): Promise<{ saved: boolean; kept?: string }> {
  const origin = await originOf(context, team);
  // The check has saved a done task's work, and no member has run since.
  const clone = task.state === 'done' ? undefined : await openClone(origin, task.id);
  if (clone) await saveWork(clone, task.title);
  const branch = clone?.record.branch ?? task.branch;
  return {
    saved: branch !== undefined && (await commitAt(origin.repository.git, `refs/heads/${branch}`)) !== undefined,
  };
}
