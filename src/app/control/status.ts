import { openDecisions, openTasks, spendToday, takesMember } from '../../core/queries.ts';
import type { Team } from '../../core/records/team.ts';
import type { State } from '../../core/state.ts';
import type { Status, TeamStatus } from './protocol.ts';

export function statusOf(state: State, now: number): Status {
  const { host, hold } = state.bot.main;
  return {
    sandbox: host.sandbox,
    credentials: host.credentials,
    modelTrouble: hold?.cause,
    teams: Object.values(state.teams).map((team) => teamStatus(state, team, now)),
  };
}

function teamStatus(state: State, team: Team, now: number): TeamStatus {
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
    tasks: tasks.map(({ number, title, state, member, step, usd }) => ({ number, title, state, member, step, usd })),
    decisions: openDecisions(state, team.id)
      .filter(({ withLead }) => !withLead)
      .map(({ subject, task }) => ({ kind: subject.kind, task: tasks.find(({ id }) => id === task)?.number })),
  };
}

function stateOf({ closing, paused }: Team): TeamStatus['state'] {
  if (closing) return 'closing';
  if (paused) return paused === 'budget' ? 'over-budget' : 'paused';
  return 'active';
}
