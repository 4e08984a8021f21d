import { loadsOf } from '../src/core/machines/queries.ts';
import { headline, tidy, withoutTaskLabels } from '../src/core/parse-input.ts';
import { openTasks } from '../src/core/tasks/queries.ts';
import type { TaskStateKind } from '../src/core/tasks/record.ts';
import { readRoster } from '../src/core/teams/read-roster.ts';
import type { Suggestion } from '../src/discord/inbound/context.ts';
import { teamOf } from './reading.ts';
import type { Autocomplete, Suggester } from './subcommand.ts';

/** Short enough that Discord never cuts off the end of a label, by which `withoutTaskLabels` knows it. */
const TITLE_SHOWN = 50;
const MODELS = ['sonnet', 'opus', 'haiku'];

export async function suggestTeams(request: Autocomplete): Promise<Suggestion[]> {
  const teams = Object.values(request.services.engine.state().teams);
  const isHere = ({ channelId }: { channelId: string }): number => Number(channelId === request.parentChannelId);
  return offer(
    request,
    teams.sort((a, b) => isHere(b) - isHere(a)).map(({ name }) => name),
  );
}

export async function suggestMembers(request: Autocomplete): Promise<Suggestion[]> {
  const { members } = await teamOf(request);
  const suggestions = members.map(({ name, role }) => ({ name: role ? `${name}: ${role}` : name, value: name }));
  return matching(request.interaction.options.getFocused(), suggestions);
}

export async function suggestReviewers(request: Autocomplete): Promise<Suggestion[]> {
  const { options } = request.interaction;
  const members =
    options.getSubcommand() === 'create'
      ? readRoster(options.getString('members') ?? '')
      : (await teamOf(request)).members;
  return offer(request, [...members.map(({ name }) => name), 'none']);
}

export async function suggestMachines(request: Autocomplete): Promise<Suggestion[]> {
  const { engine, lastHeard } = request.services;
  return offer(
    request,
    loadsOf(engine.state(), lastHeard).map(({ name }) => name),
  );
}

export function suggestTasks(isRelevant: (state: TaskStateKind) => boolean): Suggester {
  return async (request) => matching(request.interaction.options.getFocused(), await tasksOf(request, isRelevant));
}

/** Completes the last of several task numbers, and keeps those before it. */
export async function suggestPredecessors(request: Autocomplete): Promise<Suggestion[]> {
  const typed = withoutTaskLabels(tidy(request.interaction.options.getFocused()));
  const [, start = '', last = ''] = /^(.*[,;、 ])?(.*)$/.exec(typed) ?? [];
  const taken: string[] = start.match(/\d+/g) ?? [];
  const earlier = taken.map((number) => `${number}, `).join('');
  return matching(last, await tasksOf(request, (state) => state !== 'cancelled'))
    .filter(({ value }) => !taken.includes(value))
    .map(({ name, value }) => ({ name: earlier + name, value: earlier + value }));
}

export async function suggestProjects(request: Autocomplete): Promise<Suggestion[]> {
  return offer(request, await request.services.projects.names());
}

export async function suggestBranches(request: Autocomplete): Promise<Suggestion[]> {
  const { project } = await teamOf(request);
  return offer(request, project ? await request.services.projects.branches(project.path) : []);
}

export async function suggestChecks(request: Autocomplete): Promise<Suggestion[]> {
  const { options } = request.interaction;
  const { projects } = request.services;
  const project =
    options.getSubcommand() === 'create'
      ? await projects.resolve(options.getString('project') ?? '')
      : (await teamOf(request)).project;
  return offer(request, [...(project ? await projects.suggestChecks(project.path) : []), 'none']);
}

export async function suggestModels(request: Autocomplete): Promise<Suggestion[]> {
  return offer(request, [...MODELS, 'none']);
}

/** Open tasks, then the latest to finish. */
async function tasksOf(request: Autocomplete, isRelevant: (state: TaskStateKind) => boolean): Promise<Suggestion[]> {
  const team = await teamOf(request);
  const open = openTasks(request.services.engine.state(), team.id);
  const finished = team.recent.filter(({ number }) => !open.some((task) => task.number === number)).toReversed();
  return [...open.map((task) => ({ ...task, state: task.state.kind })), ...finished]
    .filter(({ state }) => isRelevant(state))
    .map(({ number, title, state }) => ({
      name: `#${number} ${headline(request.services.mask(title).replaceAll('·', '-'), TITLE_SHOWN)} · ${request.t.cards.taskStates[state]}`,
      value: String(number),
    }));
}

function offer({ interaction }: Autocomplete, values: string[]): Suggestion[] {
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
