import type { Failures, JobBase, Timer } from '../jobs.ts';
import { timer } from '../jobs.ts';
import type { State } from '../state.ts';
import { ofEach } from '../teams/queries.ts';
import type { Team } from '../teams/record.ts';
import type { Schedule } from './record.ts';
/** Has the lead turn plain words into a cron line, and submits `schedule-read`. */
export type ScheduleJob = JobBase & { kind: 'read-schedule'; team: Team; schedule: Schedule };

export const SCHEDULE_FAILURES: Failures<ScheduleJob> = {
  'read-schedule': ({ schedule }, detail) => ({ type: 'schedule-read', schedule: schedule.id, detail }),
};

export function scheduleJobs(state: State): (ScheduleJob | Timer)[] {
  return ofEach(state, state.schedules, (schedule, team): (ScheduleJob | Timer)[] => {
    const { id, stage, timing } = schedule;
    if (stage === 'reading') return [{ kind: 'read-schedule', id: `read:${id}`, team, schedule }];
    return timing?.times.slice(0, 1).map((at) => timer(id, at, { type: 'schedule-due', schedule: id })) ?? [];
  });
}
