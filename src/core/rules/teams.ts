import { refuse } from '../errors.ts';
import type { EventOf, Project, Receipt, Venue } from '../events.ts';
import { boardOf } from '../filter/cards.ts';
import { publish } from '../filter/posts.ts';
import { LIMITS } from '../limits.ts';
import { named, readModel, readName, readRoster, readText, slug, within } from '../parse-input.ts';
import { localDay, openTasks, resolveMember } from '../queries.ts';
import type { Member, Team } from '../records/team.ts';
import type { User } from '../records/values.ts';
import { find, log, newId, openTeamOf, type Transaction } from '../transaction.ts';
import { handOver } from './endings.ts';
import { requeue } from './moves.ts';
import { changeSettings } from './settings.ts';

const GENERALISTS = ['ada', 'ben', 'cleo', 'dev', 'eve', 'finn', 'gus', 'hana'];
const DEFAULT_SIZE = 3;
const OWN_BRANCH = 'main';

type Founding = { venue: Venue; by: User; project?: Project };

export function create(tx: Transaction, event: EventOf<'create'>): Receipt {
  const team = found(tx, event, readName(event.name), event.settings.base);
  team.description = event.description?.trim() ? readText(event.description) : undefined;
  changeSettings(tx, team, event.settings);

  const roster = readRoster(event.members ?? '');
  for (const member of roster) addMember(tx, team, member);
  while (roster.length === 0 && team.members.length < DEFAULT_SIZE) addGeneralist(tx, team);
  publish(tx, team, boardOf(tx.state, team, tx.now), { id: team.id, pinned: true });
  return { kind: 'team', team: team.id };
}

/** The team behind `/team run`: one for each channel and project, made on first use, with no board. */
export function implicitTeam(tx: Transaction, founding: Founding): Team {
  const { venue, project } = founding;
  const teams = Object.values(tx.state.teams);
  const existing = teams.find(
    (team) =>
      team.implicit && !team.closing && team.channelId === venue.channelId && team.project?.path === project?.path,
  );
  // Between runs it follows the project: the branch that is checked out now, and what other teams have set since.
  if (existing && openTasks(tx.state, existing.id).length === 0)
    Object.assign(existing, project && settingsFor(tx, project));
  if (existing) return existing;

  const stem = project ? `run-${slug(project.name).replace(/[^\p{L}\p{N}_-]/gu, '-')}` : 'run';
  const team = found(tx, founding, unusedName([...stem].slice(0, LIMITS.nameLength - 4).join(''), teams));
  team.implicit = true;
  return team;
}

export function add(tx: Transaction, event: EventOf<'add'>): Receipt {
  const team = openTeamOf(tx, event);
  // `member` may be typed as it is in `/team create`.
  const roster = readRoster(event.member);
  if (roster.length === 0) refuse({ code: 'unsafe-name', name: event.member });
  for (const { name, role } of roster) addMember(tx, team, { name, role: event.role ?? role, model: event.model });
  return { kind: 'team', team: team.id };
}

export function remove(tx: Transaction, event: EventOf<'remove'>): Receipt {
  const team = openTeamOf(tx, event);
  const { name } = resolveMember(team, event.member);
  if (team.members.length === 1) refuse({ code: 'last-member' });
  for (const task of openTasks(tx.state, team.id)) {
    if (task.member !== name) continue;
    // Work that the member has handed in needs it no longer.
    const isHandedIn =
      task.state === 'checking' || task.state === 'gathering' || (task.state === 'queued' && task.next === 'check');
    if (!isHandedIn) requeue(tx, task);
    handOver(task);
  }
  log(tx, { team: team.id, member: name }, `removed from the team by ${event.by.name}`);
  team.members = team.members.filter((member) => member.name !== name);
  return { kind: 'team', team: team.id };
}

export function addGeneralist(tx: Transaction, team: Team): void {
  const name = GENERALISTS.find((candidate) => !named(team.members, candidate)) ?? unusedName('member', team.members);
  addMember(tx, team, { name });
}

function addMember(tx: Transaction, team: Team, { role, model, ...typed }: Omit<Member, 'mail'>): void {
  const name = readName(typed.name);
  if (named(team.members, name)) refuse({ code: 'duplicate-member', name });
  within('members', team.members.length + 1);
  team.members.push({
    name,
    role: role?.trim() ? readText(role, 'roleLength') : undefined,
    model: readModel(model),
    mail: [],
  });
  log(tx, { team: team.id, member: name }, 'standing by');
}

function found(tx: Transaction, { venue, by, project }: Founding, name: string, chosenBase?: string): Team {
  const teams = Object.values(tx.state.teams);
  if (named(teams, name)) refuse({ code: 'duplicate-team', name });
  within('teams', teams.length + 1);

  const { host } = tx.state.bot.main;
  const team: Team = {
    id: newId(tx, 't'),
    name,
    implicit: false,
    ...venue,
    creator: by,
    project: project && { name: project.name, path: project.path },
    ...(project ? settingsFor(tx, project, chosenBase) : { base: OWN_BRANCH, copy: [] }),
    permissions: host.loosestMode,
    budgetUsd: host.budgetUsd,
    members: [],
    notes: [],
    approvals: [],
    spend: { day: localDay(tx.now), today: 0, raised: 0, total: 0 },
    taskCount: 0,
    doneCount: 0,
    recent: [],
    answers: [],
    talk: [],
  };
  tx.state.teams[team.id] = team;
  return team;
}

export function settingsFor(
  tx: Transaction,
  project: Project,
  chosenBase?: string,
): Pick<Team, 'base' | 'check' | 'setup' | 'copy'> {
  const { base, check, setup, copy = [] } = find(tx, 'projects', project.path) ?? {};
  return {
    base: chosenBase ?? base ?? project.branch ?? refuse({ code: 'no-base', name: project.name }),
    check,
    setup,
    copy: [...copy],
  };
}

function unusedName(stem: string, taken: { name: string }[]): string {
  let name = stem;
  for (let suffix = 2; named(taken, name); suffix++) name = `${stem}-${suffix}`;
  return name;
}
