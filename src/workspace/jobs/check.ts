import { UserError } from '../../core/errors.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { Changes, Verdict } from '../../core/values.ts';
import { filesWithMarkers } from '../changes.ts';
import { borrow, type Clone, openClone, originOf } from '../clone.ts';
import { UnfinishedWork } from '../commit-work.ts';
import type { WorkspaceContext } from '../context.ts';
import { baseIsGone } from '../repository.ts';
import { saveWork } from '../save-work.ts';
import type { Failure } from '../team-commands.ts';
import { judgeWork } from '../verdict.ts';

type Finding = { type: 'checked'; verdict: Verdict; changes: Changes } | ({ type: 'check-failed' } & Failure);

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
  const terms = { confinement, hosts: task.grants.hosts, signal };
  const judgement = await borrow(clone, () => judgeWork(clone, command, changes.start, terms));
  return 'failure' in judgement
    ? { type: 'check-failed', ...judgement.failure }
    : { type: 'checked', verdict: judgement.verdict, changes };
}
