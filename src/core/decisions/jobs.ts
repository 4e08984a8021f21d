import { type Failures, type JobBase, jobsOfEach, type Timer, timer } from '../jobs.ts';
import type { State } from '../state.ts';
import type { Task } from '../tasks/record.ts';
import type { Team } from '../teams/record.ts';
import type { Decision } from './record.ts';

/** Puts a member's question to the lead, and submits `lead-answered`. */
export type DecisionJob = JobBase & { kind: 'answer'; team: Team; task: Task; decision: Decision };

export const DECISION_FAILURES: Failures<DecisionJob> = {
  answer: ({ decision }) => ({ type: 'lead-answered', decision: decision.id }),
};

export function decisionJobs(state: State): (DecisionJob | Timer)[] {
  return jobsOfEach(state, state.decisions, (decision, team): (DecisionJob | Timer)[] => {
    const { id, withLead, remindAt } = decision;
    const task = state.tasks[decision.task ?? ''];
    if (withLead && task) return [{ kind: 'answer', id: `answer:${id}`, team, task, decision }];
    return remindAt === undefined ? [] : [timer(id, remindAt, { type: 'remind', decision: id })];
  });
}
