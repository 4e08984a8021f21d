import { spendToday } from '../../core/budget/record.ts';
import { openDecisions } from '../../core/decisions/lifecycle.ts';
import { inboxOf } from '../../core/inbox/entries.ts';
import { loadsOf } from '../../core/machines/queries.ts';
import type { LastHeard } from '../../core/machines/record.ts';
import type { State } from '../../core/state.ts';
import { openTasks, stepOf, takesMember } from '../../core/tasks/queries.ts';
import type { Team } from '../../core/teams/record.ts';
import type { Status, TeamStatus } from './protocol.ts';

export function statusOf(state: State, now: number, lastHeard: LastHeard): Status {
  const { runtime, apiBackoff } = state.bot.main;
  const inbox = Map.groupBy(inboxOf(state), ({ team }) => team.id);
  return {
    sandbox: runtime.sandbox,
    credentials: runtime.credentials,
    modelTrouble: apiBackoff?.cause,
    machines: runtime.machineName ? loadsOf(state, lastHeard) : undefined,
    teams: Object.values(state.teams).map((team) => ({
      ...teamStatus(state, team, now),
      waiting: inbox.get(team.id) ?? [],
    })),
  };
}

function teamStatus(state: State, team: Team, now: number): Omit<TeamStatus, 'waiting'> {
  const tasks = openTasks(state, team.id);
  return {
    name: team.name,
    project: team.project?.name,
    base: team.base,
    permissions: team.permissions,
    state: stateOf(team),
    ...spendToday(team, now),
    done: team.doneCount,
    members: team.members.map(({ name, role }) => ({
      name,
      role,
      task: tasks.find((task) => task.member === name && takesMember(task))?.number,
    })),
    tasks: tasks.map((task) => {
      const { number, title, member, usd } = task;
      return { number, title, state: task.state.kind, member, step: stepOf(task), usd };
    }),
    decisions: openDecisions(state, team.id)
      .filter(({ withLead }) => !withLead)
      .map(({ topic, task }) => ({ kind: topic.kind, task: tasks.find(({ id }) => id === task)?.number })),
  };
}

function stateOf({ closing, paused }: Team): TeamStatus['state'] {
  if (closing) return 'closing';
  if (paused) return paused === 'budget' ? 'over-budget' : 'paused';
  return 'active';
}
