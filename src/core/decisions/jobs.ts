import type { Failures, JobBase } from '../jobs.ts';
import type { State } from '../state.ts';
import type { Task } from '../tasks/record.ts';
import { ofEach } from '../teams/queries.ts';
import type { Team } from '../teams/record.ts';
import type { Decision } from './record.ts';

/** Puts a member's question to the lead, and submits `lead-answered`. */
export type DecisionJob = JobBase & { kind: 'answer'; team: Team; task: Task; decision: Decision };

export const DECISION_FAILURES: Failures<DecisionJob> = {
  answer: ({ decision }) => ({ type: 'lead-answered', decision: decision.id }),
};

export function decisionJobs(state: State): DecisionJob[] {
  return ofEach(state, state.decisions, (decision, team): DecisionJob[] => {
    const task = state.tasks[decision.task ?? ''];
    return decision.withLead && task ? [{ kind: 'answer', id: `answer:${decision.id}`, team, task, decision }] : [];
  });
}
