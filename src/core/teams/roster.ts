import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { resolveMachine } from '../machines/queries.ts';
import { named, readModel, readName, readText, within } from '../parse-input.ts';
import { requireAuthor } from '../reviews/reviewer.ts';
import { handOver } from '../tasks/endings.ts';
import { openTasks } from '../tasks/queries.ts';
import { requeue } from '../tasks/transitions.ts';
import { log, openTeamOf, type Transaction } from '../transaction.ts';
import { resolveMember } from './queries.ts';
import { readRoster } from './read-roster.ts';
import type { Member, Team } from './record.ts';

const GENERALISTS = ['ada', 'ben', 'cleo', 'dev', 'eve', 'finn', 'gus', 'hana'];

export function addMembers(tx: Transaction, event: EventOf<'add'>): Receipt {
  const team = openTeamOf(tx, event);
  // `member` may be typed as it is in `/team create`.
  const roster = readRoster(event.member);
  if (roster.length === 0) refuse({ code: 'unsafe-name', name: event.member });
  for (const { name, role } of roster)
    addMember(tx, team, { name, role: event.role ?? role, model: event.model, machine: event.machine });
  return { kind: 'team', team: team.id };
}

export function removeMember(tx: Transaction, event: EventOf<'remove'>): Receipt {
  const team = openTeamOf(tx, event);
  const { name, mail } = resolveMember(team, event.member);
  if (team.members.length === 1) refuse({ code: 'last-member' });
  for (const task of openTasks(tx.state, team.id)) {
    if (task.member !== name) continue;
    // Work that the member has handed in needs it no longer.
    const { state } = task;
    const isHandedIn =
      ['checking', 'reviewing', 'merging'].includes(state.kind) || (state.kind === 'queued' && state.next === 'check');
    if (!isHandedIn) requeue(tx, task);
    task.conversation.inbox.push(...mail.splice(0));
    handOver(task);
  }
  log(tx, { team: team.id, member: name }, `removed from the team by ${event.by.name}`);
  team.members = team.members.filter((member) => member.name !== name);
  if (team.reviewer === name) team.reviewer = undefined;
  requireAuthor(team);
  team.members[0]?.mail.push(...mail.splice(0));
  return { kind: 'team', team: team.id };
}

export function addGeneralist(tx: Transaction, team: Team): void {
  const name = GENERALISTS.find((candidate) => !named(team.members, candidate)) ?? unusedName('member', team.members);
  addMember(tx, team, { name });
}

export function addMember(tx: Transaction, team: Team, { role, model, machine, ...typed }: Omit<Member, 'mail'>): void {
  const name = readName(typed.name);
  if (named(team.members, name)) refuse({ code: 'duplicate-member', name });
  within('members', team.members.length + 1);
  team.members.push({
    name,
    role: role?.trim() ? readText(role, 'roleLength') : undefined,
    model: readModel(model),
    machine: resolveMachine(tx.state, machine),
    mail: [],
  });
  log(tx, { team: team.id, member: name }, 'standing by');
}

export function unusedName(stem: string, taken: { name: string }[]): string {
  let name = stem;
  for (let suffix = 2; named(taken, name); suffix++) name = `${stem}-${suffix}`;
  return name;
}
