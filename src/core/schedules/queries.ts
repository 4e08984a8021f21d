import type { Outcome } from '../outcomes/record.ts';
import { isWaiting } from '../outcomes/record.ts';
import type { State } from '../state.ts';
import { taskId } from '../tasks/queries.ts';
import { isFinished } from '../tasks/record.ts';
import type { Team } from '../teams/record.ts';
import type { Schedule } from './record.ts';
export function schedulesOf({ schedules }: State, { id }: Team): Schedule[] {
  return Object.values(schedules).filter(({ team }) => team === id);
}

/** Whether its latest run is still going on, or has a result that is not merged yet. No other starts until then. */
export function waitsForLastRun({ tasks, outcomes, pullRequests }: State, { team, lastRun }: Schedule): boolean {
  if (lastRun === undefined) return false;
  const id = taskId(team, lastRun);
  const task = tasks[id];
  const isUnmerged = (outcome: Outcome): boolean => isWaiting(outcome) || outcome.merge?.status === 'merging';
  return (
    (!!task && !isFinished(task)) ||
    Object.values(outcomes).some((outcome) => outcome.task === id && isUnmerged(outcome)) ||
    Object.values(pullRequests).some((followed) => followed.task === id)
  );
}
