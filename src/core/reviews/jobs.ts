import { modelInUse, modelOf } from '../bot/model-limits.ts';
import type { Confinement } from '../decisions/permissions.ts';
import { confinementOf } from '../decisions/permissions.ts';
import type { Event } from '../events.ts';
import type { Failures, JobBase } from '../jobs.ts';
import { runtimeOf } from '../machines/queries.ts';
import type { Flag } from '../outcomes/flags.ts';
import type { State } from '../state.ts';
import { reportOf } from '../tasks/endings.ts';
import { teamFor } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import type { Result } from '../tasks/result.ts';
import { ofEach } from '../teams/queries.ts';
import type { TaskReport, Team } from '../teams/record.ts';
import type { Access, Changes, Signature, StoredFile } from '../values.ts';
import type { Review, ReviewReport } from './record.ts';
/** All that a reviewer is given. */
export interface ReviewRequest {
  /** Names the throwaway clone. */
  id: string;
  reviewer: string;
  /** A task's brief and what the user has added to it, or a plan's goal. */
  asked: string[];
  /** For a task of a plan. */
  goal?: string;
  files: StoredFile[];
  reports: TaskReport[];
  changes: Changes;
  /** The commits of the tasks that it builds on, which have had their own review. */
  builtOn: string[];
  flags: Flag[];
  isChecked: boolean;
  isPlan: boolean;
  /** For a second look. */
  earlier?: Review;
  access: Access;
}

/** Has the reviewer judge the work in a clone of its own. Submits `reviewed` or, for a plan, `outcome-reviewed`. */
export type ReviewJob = JobBase & {
  kind: 'review';
  team: Team;
  model: string | undefined;
  confinement: Confinement;
  request: ReviewRequest;
  of: Signature | { outcome: string };
};

export const REVIEW_FAILURES: Failures<ReviewJob> = {
  review: (job, detail) => reviewEvent(job, { verdict: 'failed', findings: [detail] }),
};

export function reviewEvent({ of }: ReviewJob, found: Omit<ReviewReport, 'type'>): Event {
  return 'outcome' in of ? { type: 'outcome-reviewed', ...of, ...found } : { type: 'reviewed', ...of, ...found };
}

export function reviewJobs(state: State): ReviewJob[] {
  const jobOf = (team: Team, request: ReviewRequest, machine?: string): Omit<ReviewJob, 'id' | 'of'> => ({
    kind: 'review',
    queue: request.id,
    machine,
    team,
    model: modelInUse({ state }, modelOf(team, request.reviewer)),
    confinement: confinementOf(runtimeOf(state, { machine }), team, false),
    request,
  });
  const ofTasks = ofEach(state, state.tasks, (task, team): ReviewJob[] => {
    const { id, attempt, state: now, result } = task;
    if (now.kind !== 'reviewing' || !result) return [];
    return [
      {
        ...jobOf(teamFor(team, task), taskRequest(task, result, now.reviewer), task.machine),
        id: `${id}:${attempt}`,
        of: { task: id, attempt },
      },
    ];
  });
  const ofPlans = ofEach(state, state.outcomes, (outcome, team): ReviewJob[] => {
    const { id, reviewDue, work, recheck, reports, flags, verdict } = outcome;
    if (!reviewDue || !work || recheck === 'due' || team.paused) return [];
    const { reviewer, asked, files } = reviewDue;
    const request = { id: `${id}-review`, reviewer, asked, files, reports, flags, changes: work, builtOn: [] };
    return [
      {
        ...jobOf(team, {
          ...request,
          isChecked: !!verdict,
          isPlan: outcome.kind === 'plan',
          access: team.baseCheck.access,
        }),
        id: `review:${id}`,
        of: { outcome: id },
      },
    ];
  });
  return [...ofTasks, ...ofPlans];
}

function taskRequest(task: Task, { changes, flags, verdict }: Result, reviewer: string): ReviewRequest {
  const { id, goal, files, after, review, grants } = task;
  return {
    id: `${id}-review`,
    reviewer,
    asked: askedOf(task),
    goal,
    files,
    reports: [reportOf(task)],
    changes,
    builtOn: after.flatMap(({ commit }) => commit ?? []),
    flags,
    isChecked: !!verdict,
    isPlan: false,
    earlier: review,
    access: grants,
  };
}

export function askedOf({ brief, conversation }: Task): string[] {
  const added = conversation.history.flatMap(({ body }) => {
    if (body.kind === 'answer') return `${body.question}\n${body.text}`;
    return (body.kind === 'user' && body.text) || [];
  });
  return [brief, ...added];
}
