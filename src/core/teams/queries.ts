import { refuse } from '../errors.ts';
import { named } from '../parse-input.ts';
import type { State } from '../state.ts';
import { openTasks } from '../tasks/queries.ts';
import { type PermissionMode, permissionMode } from '../values.ts';
import type { Member, Team } from './record.ts';

/**
 * The team that a user names or, if they name none, the only one in the channel. If the channel has a created team too,
 * an implicit one counts only when `task` is the number of one of its open or cancelled tasks.
 */
export function resolveTeam(state: State, typed: string | undefined, channelId?: string, task?: number): Team {
  const teams = Object.values(state.teams);
  if (typed?.trim()) return named(teams, typed) ?? refuse({ code: 'unknown-team', name: typed, known: names(teams) });

  const here = teams.filter((team) => channelId === undefined || team.channelId === channelId);
  const mayHoldTask = (team: Team): boolean =>
    openTasks(state, team.id).some(({ number }) => number === task) ||
    team.recent.some((ended) => ended.number === task && ended.state === 'cancelled');
  const candidates = here.every((team) => team.implicit)
    ? here
    : here.filter((team) => !team.implicit || mayHoldTask(team));
  if (candidates.length > 1) refuse({ code: 'ambiguous-team', known: names(candidates) });
  return candidates[0] ?? refuse({ code: 'no-team', known: names(teams) });
}

export function resolveMember(team: Team, typed: string): Member {
  // Discord sometimes submits a suggestion's label, which has the role too.
  const [name = ''] = typed.split(/[:：]/);
  return named(team.members, name) ?? refuse({ code: 'unknown-member', name: typed, known: names(team.members) });
}

export function isLooser(mode: PermissionMode, than: PermissionMode): boolean {
  return permissionMode.options.indexOf(mode) > permissionMode.options.indexOf(than);
}

function names(things: readonly { name: string }[]): string[] {
  return things.map(({ name }) => name);
}

/** Collects what `itemsOf` gives for each record whose team still exists. */
export function ofEach<Record extends { team: string }, Item>(
  state: State,
  records: { [id: string]: Record },
  itemsOf: (record: Record, team: Team) => Item[],
): Item[] {
  return Object.values(records).flatMap((record) => {
    const team = state.teams[record.team];
    return team ? itemsOf(record, team) : [];
  });
}
