import { UserError } from '../../core/errors.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { WorkspaceReport } from '../../core/tasks/record.ts';
import { filesWithMarkers } from '../changes.ts';
import { type Clone, openClone, originOf, sharedRefs, withClone } from '../clone.ts';
import { UnfinishedWork } from '../commit-work.ts';
import { baseIsGone, type WorkspaceContext } from '../repository.ts';
import { saveWork } from '../save-work.ts';
import { judge } from '../verdict.ts';

type Finding = Extract<WorkspaceReport, { type: 'checked' | 'check-failed' | 'host-needed' }>;

export async function check(
  context: WorkspaceContext,
  job: JobOf<'check'>,
  { submit, signal }: JobContext,
): Promise<void> {
  const { team, task } = job;
  const clone = await openClone(await originOf(context, team), task.id);
  if (!clone) throw new UserError({ code: 'workspace-gone' });
  const finding = await examine(clone, job, signal).catch((error: unknown): Finding => {
    if (error instanceof UnfinishedWork) return { type: 'check-failed', command: 'git commit', output: error.message };
    throw error;
  });
  await submit({ ...finding, task: task.id, attempt: task.attempt });
}

async function examine(
  clone: Clone,
  { team, task, confinement }: JobOf<'check'>,
  signal: AbortSignal,
): Promise<Finding> {
  const changes = (await saveWork(clone, task.title)) ?? baseIsGone(team.base);
  const marked = await filesWithMarkers(clone.repository.git, changes);
  if (marked.length > 0) {
    return {
      type: 'check-failed',
      command: 'git diff --check',
      output: `Conflict markers are left in: ${marked.join(', ')}`,
    };
  }

  const command = team.check;
  if (!command || confinement === 'forbidden') return { type: 'checked', verdict: 'unchecked', changes };
  const terms = { confinement, access: task.grants, signal };
  // A clone of its own, so that nothing that the member installed, built or cached can sway the verdict.
  const start = { branch: clone.record.branch, commit: changes.commit, refs: await sharedRefs(clone) };
  const judgement = await withClone(clone, `${task.id}-check`, start, (fresh) =>
    judge(fresh, command, changes.start, terms),
  );
  if ('verdict' in judgement) return { type: 'checked', verdict: judgement.verdict, changes };
  const { hostToAsk: host, ...failure } = judgement.failure;
  return host ? { type: 'host-needed', host } : { type: 'check-failed', ...failure };
}
