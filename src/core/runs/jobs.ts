import { type Failures, type JobBase, jobsOfEach, type Timer, timer } from '../jobs.ts';
import { DELAYS } from '../limits.ts';
import type { State } from '../state.ts';
import { attemptJob, reportTaskFailure } from '../tasks/jobs.ts';
import type { Task } from '../tasks/record.ts';
import type { Team } from '../teams/record.ts';
import type { Poll, Run } from './record.ts';

export type RunJob = JobBase & { team: Team; task: Task } & (
    | { kind: 'run'; run: Run }
    /** Runs the command of a `wait` once, and submits `polled`. */
    | { kind: 'poll'; poll: Poll }
    /** Has the lead sum up the member's progress notes, and submits `digested`. */
    | { kind: 'digest' }
  );

export const RUN_FAILURES: Failures<RunJob> = {
  run: reportTaskFailure,
  poll: reportTaskFailure,
  digest: ({ task }) => ({ type: 'digested', task: task.id, covered: task.progress.notes }),
};

export function runJobs(state: State): (RunJob | Timer)[] {
  return jobsOfEach(state, state.tasks, (task, team): (RunJob | Timer)[] => {
    const { id, attempt, state, progress } = task;
    switch (state.kind) {
      case 'working': {
        const run: RunJob = { ...attemptJob(team, task), kind: 'run', run: state.run };
        if (progress.notes.length === 0) return [run];
        const at = progress.digestedAt + DELAYS.digest;
        return [run, { kind: 'digest', id: `digest:${id}:${progress.digestedAt}`, at, team, task }];
      }
      case 'asking':
        if (!state.held) return [];
        return [
          { ...attemptJob(team, task), kind: 'run', run: state.held.run },
          timer(id, state.held.until, { type: 'run-expired', task: id, attempt }),
        ];
      case 'polling':
        return team.paused
          ? []
          : [{ ...attemptJob(team, task), kind: 'poll', at: state.poll.nextAt, poll: state.poll }];
      default:
        return [];
    }
  });
}
