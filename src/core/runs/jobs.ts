import { modelInUse, modelOf } from '../bot/model-limits.ts';
import { type Failures, type JobBase, type Timer, timer } from '../jobs.ts';
import { DELAYS } from '../limits.ts';
import type { State } from '../state.ts';
import { attemptJob, reportTaskFailure } from '../tasks/jobs.ts';
import { runOf } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { ofEach } from '../teams/queries.ts';
import type { Team } from '../teams/record.ts';
import type { Action } from '../values.ts';
import type { Poll, Run } from './record.ts';

export type RunJob = JobBase & { team: Team; task: Task } & (
    | { kind: 'run'; run: Run; model: string | undefined }
    /** Runs the command of a `wait` once, and submits `polled`. */
    | { kind: 'poll'; poll: Poll }
    /** Submits `execution-starting`, carries the action out if that is allowed, and submits `execution-ended`. */
    | { kind: 'execute'; execution: string; action: Action }
    /** Keeps the task's sandbox open for its background jobs, and submits `jobs-changed` as they end. */
    | { kind: 'keep-sandbox' }
    /** Has the lead sum up the member's progress notes, and submits `digested`. */
    | { kind: 'digest' }
  );

export const RUN_FAILURES: Failures<RunJob> = {
  run: reportTaskFailure,
  poll: reportTaskFailure,
  execute: ({ task, execution }, detail) => ({
    type: 'execution-ended',
    task: task.id,
    execution,
    output: `It failed: ${detail}`,
  }),
  'keep-sandbox': ({ task }) => ({
    type: 'jobs-changed',
    task: task.id,
    generation: task.sandbox.generation,
    jobs: [],
    isLost: true,
  }),
  digest: ({ task }) => ({ type: 'digested', task: task.id, covered: task.progress.notes }),
};

export function runJobs(state: State): (RunJob | Timer)[] {
  const tx = { state };
  return ofEach(state, state.tasks, (task, team) => {
    const { id, attempt, state, progress, sandbox, machine } = task;
    const jobs: (RunJob | Timer)[] = [];
    const run = runOf(task);
    if (run)
      jobs.push({ ...attemptJob(team, task), kind: 'run', run, model: modelInUse(tx, modelOf(team, run.member)) });
    if ('held' in state && state.held)
      jobs.push(timer(id, state.held.until, { type: 'run-expired', task: id, attempt }));
    if (sandbox.jobs.length > 0)
      jobs.push({ kind: 'keep-sandbox', id: `sandbox:${id}:${sandbox.generation}`, machine, team, task });
    if (team.paused) return jobs;

    if (state.kind === 'polling') {
      jobs.push({ ...attemptJob(team, task), kind: 'poll', at: state.poll.nextAt, poll: state.poll });
    } else if (state.kind === 'executing') {
      jobs.push({
        kind: 'execute',
        id: `execute:${state.id}:${sandbox.generation}`,
        machine,
        team,
        task,
        execution: state.id,
        action: state.action,
      });
    } else if (state.kind === 'working' && progress.notes.length > 0) {
      const at = progress.digestedAt + DELAYS.digest;
      jobs.push({ kind: 'digest', id: `digest:${id}:${progress.digestedAt}`, at, team, task });
    }
    return jobs;
  });
}
