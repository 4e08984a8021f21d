import { refuse } from './errors.ts';
import { named } from './parse-input.ts';
import type { Decision } from './records/decision.ts';
import type { Task, TaskState } from './records/task.ts';
import type { Member, Team } from './records/team.ts';
import { type PermissionMode, permissionMode } from './records/values.ts';
import { isFinished, type State } from './state.ts';

const TAKES_SLOT: readonly TaskState[] = ['preparing', 'working', 'checking'];
const TAKES_MEMBER: readonly TaskState[] = [...TAKES_SLOT, 'waiting', 'watching', 'gathering'];

export function taskId(team: string, number: number): string {
  return `${team}-${number}`;
}

export function isTaskId(id: string): boolean {
  return /^\w+-\d+$/.test(id);
}

export function takesSlot(task: Task): boolean {
  return TAKES_SLOT.includes(task.state);
}

export function takesMember(task: Task): boolean {
  return TAKES_MEMBER.includes(task.state);
}

export function hasProcess(task: Task): boolean {
  return task.state === 'working' || (task.state === 'waiting' && task.parkAt !== undefined);
}

/** The team as it applies to one of its tasks. */
export function teamFor(team: Team, { base = team.base }: Task): Team {
  return base === team.base ? team : { ...team, base };
}

/** A team's unfinished tasks, oldest first. */
export function openTasks(state: State, team: string): Task[] {
  return Object.keys(state.tasks)
    .filter((id) => id.startsWith(`${team}-`))
    .flatMap((id) => state.tasks[id] ?? [])
    .filter((task) => !isFinished(task))
    .sort((a, b) => a.number - b.number);
}

/** The task that a member is on, or else the one it will take up or go back to next. */
export function taskOf(state: State, team: string, member: string): Task | undefined {
  const own = openTasks(state, team).filter((task) => task.member === member);
  return own.find(takesMember) ?? own.find((task) => task.startedAt !== undefined) ?? own[0];
}

export function openDecisions(state: State, team: string): Decision[] {
  return Object.values(state.decisions).filter((decision) => decision.team === team);
}

/**
 * The team that a user names or, if they name none, the one that the channel leaves no doubt about. Beside a team that
 * was created, an implicit one counts only if it has a `task` of that number that could be cancelled or retried.
 */
export function resolveTeam(state: State, typed: string | undefined, channelId?: string, task?: number): Team {
  const teams = Object.values(state.teams);
  if (typed?.trim()) return named(teams, typed) ?? refuse({ code: 'unknown-team', name: typed, known: names(teams) });

  const here = teams.filter((team) => channelId === undefined || team.channelId === channelId);
  const mayHoldTask = (team: Team): boolean =>
    [...openTasks(state, team.id), ...team.recent].some((held) => held.number === task && held.state !== 'done');
  const candidates = here.every((team) => team.implicit)
    ? here
    : here.filter((team) => !team.implicit || mayHoldTask(team));
  if (candidates.length > 1) refuse({ code: 'ambiguous-team', known: names(candidates) });
  return candidates[0] ?? refuse({ code: 'no-team', known: names(teams) });
}

export function resolveMember(team: Team, typed: string): Member {
  return named(team.members, typed) ?? refuse({ code: 'unknown-member', name: typed, known: names(team.members) });
}

export function isLooser(mode: PermissionMode, than: PermissionMode): boolean {
  return permissionMode.options.indexOf(mode) > permissionMode.options.indexOf(than);
}

export function localDay(now: number): string {
  return new Date(now).toDateString();
}

export function spendToday(team: Team, now: number): { spentUsd: number; budgetUsd: number } {
  const { today, raised } = team.spend.day === localDay(now) ? team.spend : { today: 0, raised: 0 };
  return { spentUsd: today, budgetUsd: team.budgetUsd + raised };
}

function names(things: readonly { name: string }[]): string[] {
  return things.map(({ name }) => name);
}
