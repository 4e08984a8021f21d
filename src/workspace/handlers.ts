import type { Handlers } from '../core/ports.ts';
import { check } from './jobs/check.ts';
import { checkBase, checkOutcome } from './jobs/check-base.ts';
import { close } from './jobs/close.ts';
import { combine } from './jobs/combine.ts';
import { land } from './jobs/land.ts';
import { measureOutcome } from './jobs/measure-outcome.ts';
import { cloneForPlan, prepare } from './jobs/prepare.ts';
import { release } from './jobs/release.ts';
import { fetchForTask } from './remotes/fetch.ts';
import type { WorkspaceContext } from './repository.ts';

export type WorkspaceHandlers = Handlers<
  | 'prepare'
  | 'check'
  | 'check-base'
  | 'check-outcome'
  | 'measure-outcome'
  | 'release'
  | 'combine'
  | 'land'
  | 'clone-for-plan'
  | 'close'
>;

/** `endSandbox` resolves when nothing of a task's member is running. Only then is the bot's git safe in its clone. */
export function createWorkspaceHandlers(
  context: WorkspaceContext,
  endSandbox: (taskId: string) => Promise<void>,
): WorkspaceHandlers {
  return {
    async prepare(job, jobContext) {
      // A worker has only a mirror, and the bot fetches for it.
      await Promise.all([endSandbox(job.task.id), job.task.machine || fetchForTask(context, job, jobContext)]);
      await prepare(context, job, jobContext);
    },
    check: (job, jobContext) => endSandbox(job.task.id).then(() => check(context, job, jobContext)),
    release: (job, jobContext) => endSandbox(job.task.id).then(() => release(context, job, jobContext)),
    'check-base': checkBase.bind(undefined, context),
    'check-outcome': checkOutcome.bind(undefined, context),
    'measure-outcome': measureOutcome.bind(undefined, context),
    combine: combine.bind(undefined, context),
    land: land.bind(undefined, context),
    'clone-for-plan': cloneForPlan.bind(undefined, context),
    close: close.bind(undefined, context),
  };
}
