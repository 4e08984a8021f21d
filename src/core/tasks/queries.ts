import type { Decision } from '../decisions/record.ts';
import { describeAction } from '../decisions/scopes.ts';
import { headline } from '../parse-input.ts';
import type { Waiters } from '../posts/record.ts';
import type { Poll, Run } from '../runs/record.ts';
import type { State } from '../state.ts';
import type { Team } from '../teams/record.ts';
import { changedRows, type Update } from '../transaction.ts';
import { isFinished, type Task, type TaskStateKind } from './record.ts';

export const STEP_LENGTH = 120;

const TAKES_SLOT: readonly TaskStateKind[] = ['preparing', 'working', 'checking', 'reviewing'];
const TAKES_MEMBER: readonly TaskStateKind[] = [...TAKES_SLOT, 'asking', 'executing', 'polling', 'merging'];

export function taskId(team: string, number: number): string {
  return `${team}-${number}`;
}

export function isTaskId(id: string): boolean {
  return /^\w+-\d+$/.test(id);
}

export function takesSlot(task: Task): boolean {
  return TAKES_SLOT.includes(task.state.kind);
}

export function takesMember(task: Task): boolean {
  return TAKES_MEMBER.includes(task.state.kind);
}

/** The team as it applies to one of its tasks. */
export function teamFor(team: Team, { git: { base = team.base } }: Task): Team {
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

export function runOf({ state }: Task): Run | undefined {
  if (state.kind === 'working') return state.run;
  return 'held' in state ? state.held?.run : undefined;
}

export function pollOf({ state }: Task): Poll | undefined {
  return 'poll' in state ? state.poll : undefined;
}

export function decisionOf({ decisions }: State, { state }: Task): Decision | undefined {
  return 'decision' in state ? decisions[state.decision ?? ''] : undefined;
}

/** What the task is doing right now, for display. */
export function stepOf(task: Task): string | undefined {
  const { state } = task;
  if (state.kind === 'executing') return headline(describeAction(state.action), STEP_LENGTH);
  return state.kind === 'polling' ? state.poll.command : runOf(task)?.step;
}

export function endOf({ state }: Task): number | undefined {
  return 'endedAt' in state ? state.endedAt : undefined;
}

/** Whether it goes no further until the user acts. */
export function isStuck({ state }: Task): boolean {
  return state.kind === 'blocked' || state.kind === 'failing';
}

/** What cannot go on before this task does. */
export function waitersOf(state: State, { id, team, plan = '' }: Task): Waiters {
  const dependants = openTasks(state, team).filter(({ after }) =>
    after.some(({ task, status }) => task === id && status === 'pending'),
  );
  return { tasks: dependants.map(({ number }) => number), plan: state.plans[plan]?.stage === 'running' };
}

/** The stuck tasks whose waiters an event may have changed. */
export function stuckTasks(update: Update): Task[] {
  if (update.isMinor) return [];
  const named = changedRows(update, 'tasks').flatMap(({ after }) => after.map(({ task }) => update.state.tasks[task]));
  return named.filter((task) => task !== undefined).filter(isStuck);
}
