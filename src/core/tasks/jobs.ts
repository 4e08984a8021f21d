import { type Confinement, confinementOf, confinementOfCheck } from '../decisions/permissions.ts';
import type { Event } from '../events.ts';
import { type Failures, type JobBase, type Timer, timer } from '../jobs.ts';
import { runtimeOf } from '../machines/queries.ts';
import type { State } from '../state.ts';
import { ofEach } from '../teams/queries.ts';
import type { Team } from '../teams/record.ts';
import { teamFor } from './queries.ts';
import type { Task } from './record.ts';

type OnTask = JobBase & { team: Team; task: Task };

export type TaskJob = OnTask &
  /**
   * Makes the clone ready and submits `prepared`. A new clone starts from the task's saved branch, or else from the
   * base; an existing one keeps its work. The work of predecessors and of the `pull` branches is merged in, with
   * conflicts left marked for the member. Then `copy` files are brought in and `setup` runs.
   */
  (
    | { kind: 'prepare'; confinement: Confinement }
    /**
     * Commits what the member left, saves it to the task's branch and runs the team's check in a fresh clone.
     * Submits `checked`, `unfinished` or `host-needed`.
     */
    | { kind: 'check'; confinement: Confinement }
    /** Saves whatever a finished task's clone alone holds, removes its folders, and submits `released`. */
    | { kind: 'release' }
  );

export const TASK_FAILURES: Failures<TaskJob> = {
  prepare: reportTaskFailure,
  check: reportTaskFailure,
  release: reportTaskFailure,
};

export function taskJobs(state: State): (TaskJob | Timer)[] {
  const runtimeFor = runtimeOf.bind(undefined, state);
  return ofEach(state, state.tasks, (task, team): (TaskJob | Timer)[] => {
    const { state } = task;
    const runtime = runtimeFor(task);
    switch (state.kind) {
      case 'queued':
        return state.notBefore === undefined ? [] : [timer(task.id, state.notBefore, { type: 'tick' })];
      case 'preparing':
        return [{ ...attemptJob(team, task), kind: 'prepare', confinement: confinementOf(runtime, team, false) }];
      case 'checking': {
        const confinement = confinementOfCheck(runtime, team, state.consent === 'given');
        return [{ ...attemptJob(team, task), kind: 'check', confinement }];
      }
      case 'done':
      case 'cancelled':
        return task.git.clone === 'none' ? [] : [{ ...attemptJob(team, task), kind: 'release' }];
      default:
        return [];
    }
  });
}

/** The job of the task's current attempt. All of these share a queue, since they share a clone. */
export function attemptJob(team: Team, task: Task): OnTask {
  return { id: `${task.id}:${task.attempt}`, queue: task.id, machine: task.machine, team: teamFor(team, task), task };
}

export function reportTaskFailure({ task }: OnTask, detail: string): Event {
  return { type: 'job-failed', task: task.id, attempt: task.attempt, detail };
}
