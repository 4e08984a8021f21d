import { isDeepStrictEqual } from 'node:util';
import type { Runtime } from '../bot/record.ts';
import type { EventOf, Receipt } from '../events.ts';
import { within } from '../parse-input.ts';
import { runOf } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { holdAndAsk, stopAndAsk } from '../tasks/transitions.ts';
import type { Team } from '../teams/record.ts';
import { asStored, IGNORED, log, newId, OK, type Transaction, teamOf } from '../transaction.ts';
import type { Action, Scope, User } from '../values.ts';
import type { Topic } from './record.ts';
import { covers, describeAction, scopeOf } from './scopes.ts';

export type Permission = Extract<Topic, { kind: 'permission' }>;

export function permissionFor(action: Action, purpose: Permission['purpose']): Permission {
  return { kind: 'permission', action, scope: scopeOf(action), purpose };
}

export function requestPermission(tx: Transaction, task: Task, { action }: EventOf<'permission-needed'>): Receipt {
  within('actionLength', JSON.stringify(action).length);
  const run = runOf(task);
  if (!run) return IGNORED;
  // The grant is used up in the same commit that lets the action start.
  if (take(task.grants.actions, action)) {
    run.inFlight.push(action);
    task.conversation.inbox = task.conversation.inbox.filter(
      ({ body }) => !(body.kind === 'approved' && isSame(body.action, action)),
    );
    return { kind: 'allowed' };
  }
  if (action.kind === 'host' && task.grants.hosts.includes(action.host)) return { kind: 'allowed' };
  if (isStanding(teamOf(tx, task), action)) {
    log(tx, task, `allowed by a standing approval: ${describeAction(action)}`);
    // These act beyond the workspace, so the user is told if one is cut off.
    if (action.kind === 'tool' || (action.kind === 'command' && !action.sandboxed)) run.inFlight.push(action);
    return { kind: 'allowed' };
  }
  if (task.state.kind !== 'working') return IGNORED;
  log(tx, task, `asks permission: ${describeAction(action)}`);
  return holdAndAsk(tx, task, permissionFor(action, action.kind === 'command' && action.polled ? 'wait' : 'member'));
}

export function askHostForSetup(tx: Transaction, task: Task, { host }: EventOf<'setup-needs-host'>): Receipt {
  const next = 'next' in task.state ? task.state.next : undefined;
  return stopAndAsk(tx, task, permissionFor({ kind: 'host', host }, 'setup'), { next });
}

export function endAction(_turn: Transaction, task: Task, { action }: EventOf<'action-ended'>): Receipt {
  take(runOf(task)?.inFlight ?? [], action);
  return OK;
}

/** A command opens many connections, so a host is approved for the rest of the task; anything else, for one use. */
export function grant(task: Task, action: Action): void {
  if (action.kind === 'host') task.grants.hosts.push(action.host);
  else task.grants.actions.push(action);
}

export function allowAlways(tx: Transaction, team: Team, scope: Scope, by: User): void {
  if (team.approvals.some((approval) => isSame(approval.scope, scope))) return;
  within('standingApprovals', team.approvals.length + 1);
  team.approvals.push({ id: newId(tx, 'a'), scope, by });
}

export function allowedHosts(team: Team, { hosts }: { hosts: string[] }): string[] {
  return [...hosts, ...team.approvals.flatMap(({ scope }) => (scope.kind === 'host' ? scope.host : []))];
}

/** Outside the sandbox `setup` waits for the check's consent, so the card shows both. */
export function checkAction({ setup, check }: Team): Action {
  return { kind: 'command', command: [setup, check].filter(Boolean).join('\n'), sandboxed: false };
}

/** A project's commands run what members wrote, so without a sandbox they need consent as a member's commands do. */
export function confinementOf(runtime: Runtime, team: Team, consent: boolean): Confinement {
  if (runtime.sandbox) return 'sandboxed';
  return consent || team.permissions === 'bypass' ? 'unsandboxed' : 'forbidden';
}

export function isStanding(team: Team, action: Action): boolean {
  return team.approvals.some(({ scope }) => covers(scope, action));
}

function take(actions: Action[], action: Action): boolean {
  const index = actions.findIndex((candidate) => isSame(candidate, action));
  if (index >= 0) actions.splice(index, 1);
  return index >= 0;
}

/** Compares as stored, since a field that is unset and one that is missing are the same. */
function isSame<T extends Action | Scope>(a: T, b: T): boolean {
  return isDeepStrictEqual(asStored(a), asStored(b));
}

/** `check` and `setup` run in the sandbox, outside it, or (`forbidden`) not at all without the user's consent. */
export type Confinement = 'sandboxed' | 'unsandboxed' | 'forbidden';

export function confinementOfCheck(runtime: Runtime, team: Team, consent: boolean): Confinement {
  return confinementOf(runtime, team, consent || isStanding(team, checkAction(team)));
}
