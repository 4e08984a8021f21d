import { tidy } from '../src/core/parse-input.ts';
import { openTasks } from '../src/core/tasks/queries.ts';
import type { TaskStateKind } from '../src/core/tasks/record.ts';
import type { Suggestion } from '../src/discord/inbound/router.ts';
import { teamOf } from './reading.ts';
import type { Suggester, Typing } from './subcommand.ts';

const MODELS = ['sonnet', 'opus', 'haiku'];

export async function suggestTeams(typing: Typing): Promise<Suggestion[]> {
  const teams = Object.values(typing.services.engine.state().teams);
  const isHere = ({ channelId }: { channelId: string }): number => Number(channelId === typing.homeId);
  return offer(
    typing,
    teams.sort((a, b) => isHere(b) - isHere(a)).map(({ name }) => name),
  );
}

export async function suggestMembers(typing: Typing): Promise<Suggestion[]> {
  const { members } = await teamOf(typing);
  const suggestions = members.map(({ name, role }) => ({ name: role ? `${name}: ${role}` : name, value: name }));
  return matching(typing.interaction.options.getFocused(), suggestions);
}

export function suggestTasks(isRelevant: (state: TaskStateKind) => boolean): Suggester {
  return async (typing) => matching(typing.interaction.options.getFocused(), await tasksOf(typing, isRelevant));
}

/** Completes the last of several task numbers, and keeps those before it. */
export async function suggestPredecessors(typing: Typing): Promise<Suggestion[]> {
  const [, earlier = '', last = ''] = /^(.*[,;、 ])?(.*)$/.exec(tidy(typing.interaction.options.getFocused())) ?? [];
  const taken: string[] = earlier.match(/\d+/g) ?? [];
  return matching(last, await tasksOf(typing, (state) => state !== 'cancelled'))
    .filter(({ value }) => !taken.includes(value))
    .map(({ name, value }) => ({ name: earlier + name, value: earlier + value }));
}

export async function suggestProjects(typing: Typing): Promise<Suggestion[]> {
  return offer(typing, await typing.services.projects.names());
}

export async function suggestBranches(typing: Typing): Promise<Suggestion[]> {
  const { project } = await teamOf(typing);
  return offer(typing, project ? await typing.services.projects.branches(project.path) : []);
}

export async function suggestChecks(typing: Typing): Promise<Suggestion[]> {
  const { options } = typing.interaction;
  const { projects } = typing.services;
  const project =
    options.getSubcommand() === 'create'
      ? await projects.resolve(options.getString('project') ?? '')
      : (await teamOf(typing)).project;
  return offer(typing, [...(project ? await projects.suggestChecks(project.path) : []), 'none']);
}

export async function suggestModels(typing: Typing): Promise<Suggestion[]> {
  return offer(typing, [...MODELS, 'none']);
}

/** Open tasks, then the latest to finish. */
async function tasksOf(typing: Typing, isRelevant: (state: TaskStateKind) => boolean): Promise<Suggestion[]> {
  const team = await teamOf(typing);
  const open = openTasks(typing.services.engine.state(), team.id);
  const finished = team.recent.filter(({ number }) => !open.some((task) => task.number === number)).toReversed();
  return [...open.map((task) => ({ ...task, state: task.state.kind })), ...finished]
    .filter(({ state }) => isRelevant(state))
    .map(({ number, title, state }) => ({
      name: `#${number} ${title} · ${typing.t.cards.taskStates[state]}`,
      value: String(number),
    }));
}

function offer({ interaction }: Typing, values: string[]): Suggestion[] {
  return matching(
    interaction.options.getFocused(),
    values.map((value) => ({ name: value, value })),
  );
}

function matching(typed: string, suggestions: Suggestion[]): Suggestion[] {
  const fold = (words: string): string => tidy(words).toLowerCase();
  const wanted = fold(typed).replace(/^@/, '');
  return suggestions.filter(({ name }) => fold(name).includes(wanted));
}
