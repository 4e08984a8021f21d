import { openDecision, openDecisions, withdrawDecisions } from '../decisions/lifecycle.ts';
import type { Tap } from '../decisions/record.ts';
import { refuse } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { named, readText, within } from '../parse-input.ts';
import { addTask } from '../tasks/assign.ts';
import { openTasks } from '../tasks/queries.ts';
import { resolveMember } from '../teams/queries.ts';
import type { Team } from '../teams/record.ts';
import type { Rules, Transaction } from '../transaction.ts';
import { asStored, IGNORED, keepNewest, newId, OK, openTeamOf, teamOf } from '../transaction.ts';
import { schedulesOf, waitsForLastRun } from './queries.ts';
import type { Schedule, ScheduleEvent } from './record.ts';
import { readCron, timingOf } from './times.ts';

const CORRECTIONS_KEPT = 5;

export const SCHEDULE_RULES: Rules<ScheduleEvent> = {
  schedule(tx, { by, ...event }) {
    const team = openTeamOf(tx, event);
    within('schedules', schedulesOf(tx.state, team).length + 1);
    const id = newId(tx, 's');
    const when = readText(event.when, 'noteLength');
    const cron = readCron(when, tx.now);
    tx.state.schedules[id] = {
      id,
      team: team.id,
      text: readText(event.text),
      member: event.member?.trim() ? resolveMember(team, event.member).name : undefined,
      askedBy: by,
      when: [when],
      stage: cron ? 'running' : 'reading',
      timing: cron ? timingOf(cron, tx.now) : undefined,
    };
    return { kind: 'scheduled', schedule: id };
  },

  'schedule-read'(tx, { schedule: id, cron, detail }) {
    const schedule = tx.state.schedules[id];
    if (schedule?.stage !== 'reading') return IGNORED;
    schedule.stage = 'deciding';
    schedule.timing = cron ? timingOf(cron, tx.now) : undefined;
    const { text, when, timing, askedBy } = asStored(schedule);
    openDecision(
      tx,
      teamOf(tx, schedule),
      { kind: 'schedule', schedule: id, text, when: when.join('\n'), timing, detail },
      askedBy,
    );
    return OK;
  },

  /** The next time is counted from now, so all the runs that were missed become this one. */
  'schedule-due'(tx, { schedule: id }) {
    const schedule = tx.state.schedules[id];
    if (!schedule?.timing || (schedule.timing.times[0] ?? Number.POSITIVE_INFINITY) > tx.now) return IGNORED;
    schedule.timing = timingOf(schedule.timing.cron, tx.now);
    for (const { topic } of openDecisions(tx.state, schedule.team)) {
      if (topic.kind === 'schedule' && topic.schedule === id) topic.timing = asStored(schedule.timing);
    }
    if (schedule.stage === 'running') run(tx, schedule);
    return OK;
  },
};

function run(tx: Transaction, schedule: Schedule): void {
  const team = teamOf(tx, schedule);
  if (waitsForLastRun(tx.state, schedule) || openTasks(tx.state, team.id).length >= LIMITS.openTasks) return;
  // A member who has left since is replaced by whoever is free.
  const member = named(team.members, schedule.member ?? '')?.name;
  const { text: brief, askedBy } = asStored(schedule);
  schedule.lastRun = addTask(tx, team, { brief, files: [], askedBy, member, isScheduled: true }).number;
}

export function decideSchedule(tx: Transaction, id: string, { choice, text }: Tap): void {
  const schedule = tx.state.schedules[id] ?? refuse({ code: 'stale-button' });
  if (choice === 'start') {
    schedule.stage = 'running';
    // A time that passed before the tap is not a run that was missed.
    schedule.timing &&= timingOf(schedule.timing.cron, tx.now);
  } else if (choice === 'cancel') delete tx.state.schedules[id];
  else {
    keepNewest(schedule.when, readText(text, 'noteLength'), CORRECTIONS_KEPT);
    schedule.stage = 'reading';
  }
}

export function removeSchedule(tx: Transaction, team: Team, id: string): void {
  delete tx.state.schedules[id];
  withdrawDecisions(tx, team, (topic) => topic.kind === 'schedule' && topic.schedule === id);
}
