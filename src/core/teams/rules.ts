import { localDay } from '../budget/record.ts';
import { checkBase } from '../checks/rules.ts';
import { noAccess } from '../decisions/access.ts';
import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { LIMITS } from '../limits.ts';
import { named, readName, readText, slug, within } from '../parse-input.ts';
import { publish } from '../posts/publish.ts';
import { findReviewer } from '../reviews/reviewer.ts';
import { addTask, receiptOf } from '../tasks/assign.ts';
import { openTasks } from '../tasks/queries.ts';
import { asStored, find, newId, type Rules, type Transaction } from '../transaction.ts';
import type { Destination, User } from '../values.ts';
import { boardOf } from './board.ts';
import { deleteTeam, finishClosing, offerForce } from './closing.ts';
import { readRoster } from './read-roster.ts';
import { noProjectSettings, type Project, type ProjectSettings, type Team, type TeamEvent } from './record.ts';
import { addGeneralist, addMember, addMembers, removeMember, unusedName } from './roster.ts';
import { changeSettings, configure, forget } from './settings.ts';
import { noteFetch } from './upstream.ts';

const DEFAULT_SIZE = 3;

const OWN_BRANCH = 'main';

type NewTeam = { destination: Destination; by: User; project?: Project };

export const TEAM_RULES: Rules<TeamEvent> = {
  create: createTeam,
  'one-off': assignOneOff,
  add: addMembers,
  remove: removeMember,
  configure,
  forget,
  delete: deleteTeam,
  'base-fetched': noteFetch,
  'offer-force': offerForce,
  'team-closed': finishClosing,
};

export function createTeam(tx: Transaction, event: EventOf<'create'>): Receipt {
  const team = addTeam(tx, event, readName(event.name), event.settings.base);
  team.description = event.description?.trim() ? readText(event.description) : undefined;

  const roster = readRoster(event.members ?? '');
  for (const member of roster) addMember(tx, team, member);
  while (roster.length === 0 && team.members.length < DEFAULT_SIZE) addGeneralist(tx, team);
  findReviewer(team);
  changeSettings(tx, team, event.settings);
  checkBase(tx, team, event.by);
  publish(tx, team, boardOf(tx.state, team, tx.now), { id: team.id, active: true });
  return { kind: 'team', team: team.id };
}

/** The team behind `/team run`: one for each channel and project, made on first use, with no board. */
export function implicitTeam(tx: Transaction, request: NewTeam): Team {
  const { destination, project } = request;
  const teams = Object.values(tx.state.teams);
  const existing = teams.find(
    (team) =>
      team.implicit &&
      !team.closing &&
      team.channelId === destination.channelId &&
      team.project?.path === project?.path,
  );
  // Between runs it follows the project: the branch that is checked out now, and what other teams have set since.
  if (existing && openTasks(tx.state, existing.id).length === 0)
    Object.assign(existing, project && settingsFor(tx, project));
  if (existing) return existing;

  const stem = project ? `run-${slug(project.name).replace(/[^\p{L}\p{N}_-]/gu, '-')}` : 'run';
  const team = addTeam(tx, request, unusedName([...stem].slice(0, LIMITS.nameLength - 4).join(''), teams));
  team.implicit = true;
  return team;
}

function addTeam(tx: Transaction, { destination, by, project }: NewTeam, name: string, chosenBase?: string): Team {
  const teams = Object.values(tx.state.teams);
  if (named(teams, name)) refuse({ code: 'duplicate-team', name });
  within('teams', teams.length + 1);

  const { runtime } = tx.state.bot.main;
  const team: Team = {
    id: newId(tx, 't'),
    name,
    implicit: false,
    ...destination,
    creator: by,
    project: project && { name: project.name, path: project.path },
    ...(project ? settingsFor(tx, project, chosenBase) : { ...noProjectSettings(), base: OWN_BRANCH }),
    baseCheck: { stage: 'idle', attempt: 0, access: noAccess() },
    permissions: runtime.loosestMode,
    budgetUsd: runtime.budgetUsd,
    members: [],
    notes: [],
    approvals: [],
    spend: { day: localDay(tx.now), today: 0, raised: 0, total: 0 },
    taskCount: 0,
    doneCount: 0,
    recent: [],
    answers: [],
    talkHistory: [],
  };
  tx.state.teams[team.id] = team;
  return team;
}

function settingsFor(tx: Transaction, project: Project, chosenBase?: string): ProjectSettings & { base: string } {
  const { base, check, setup, allowedOutside, ...lists } = asStored(
    find(tx, 'projects', project.path) ?? noProjectSettings(),
  );
  return {
    ...lists,
    check,
    setup,
    allowedOutside,
    base: chosenBase ?? base ?? project.branch ?? refuse({ code: 'no-base', name: project.name }),
  };
}

export function assignOneOff(tx: Transaction, event: EventOf<'one-off'>): Receipt {
  const team = implicitTeam(tx, event);
  // Runs are independent, so each gets a member at once.
  const isFull = openTasks(tx.state, team.id).length >= team.members.length;
  if (isFull && team.members.length < LIMITS.members) addGeneralist(tx, team);
  const base = event.project && settingsFor(tx, event.project).base;
  return receiptOf(
    addTask(tx, team, { brief: event.text, files: event.files, askedBy: event.by, base, machine: event.machine }),
  );
}
