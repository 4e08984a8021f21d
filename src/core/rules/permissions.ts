import { isDeepStrictEqual } from 'node:util';
import type { EventOf, Receipt } from '../events.ts';
import type { Confinement } from '../jobs.ts';
import { within } from '../parse-input.ts';
import type { Host } from '../records/bot.ts';
import type { Subject } from '../records/decision.ts';
import type { Task } from '../records/task.ts';
import type { Team } from '../records/team.ts';
import type { Action, Scope, User } from '../records/values.ts';
import { covers, describeAction, scopeOf } from '../scopes.ts';
import { asStored, IGNORED, log, newId, OK, type Transaction, teamOf } from '../transaction.ts';
import { pauseToAsk, stopToAsk } from './moves.ts';

export type Permission = Extract<Subject, { kind: 'permission' }>;

export function permissionFor(action: Action, purpose: Permission['purpose']): Permission {
  return { kind: 'permission', action, scope: scopeOf(action), purpose };
}

export function permissionNeeded(tx: Transaction, task: Task, { action }: EventOf<'permission-needed'>): Receipt {
  within('actionLength', JSON.stringify(action).length);
  // The grant is used up in the same commit that lets the action start.
  if (take(task.grants, action)) {
    task.inFlight.push(action);
    task.inbox = task.inbox.filter(({ body }) => !(body.kind === 'approved' && isSame(body.action, action)));
    return { kind: 'allowed' };
  }
  if (action.kind === 'host' && task.hosts.includes(action.host)) return { kind: 'allowed' };
  if (isStanding(teamOf(tx, task), action)) {
    log(tx, task, `allowed by a standing approval: ${describeAction(action)}`);
    // Cut off, it may have left things half done beyond the workspace, just as one approved by a tap.
    if (action.kind === 'tool' || (action.kind === 'command' && !action.sandboxed)) task.inFlight.push(action);
    return { kind: 'allowed' };
  }
  if (task.state !== 'working') return IGNORED;
  log(tx, task, `asks permission: ${describeAction(action)}`);
  return pauseToAsk(tx, task, permissionFor(action, action.kind === 'command' && action.polled ? 'wait' : 'member'));
}

export function setupNeedsHost(tx: Transaction, task: Task, { host }: EventOf<'setup-needs-host'>): Receipt {
  return stopToAsk(tx, task, permissionFor({ kind: 'host', host }, 'setup'));
}

export function actionEnded(_turn: Transaction, task: Task, { action }: EventOf<'action-ended'>): Receipt {
  take(task.inFlight, action);
  return OK;
}

/** A command opens many connections, so a host is approved for the rest of the task; anything else, for one use. */
export function grant(task: Task, action: Action): void {
  if (action.kind === 'host') task.hosts.push(action.host);
  else task.grants.push(action);
}

export function allowAlways(tx: Transaction, team: Team, scope: Scope, by: User): void {
  if (team.approvals.some((approval) => isSame(approval.scope, scope))) return;
  within('standingApprovals', team.approvals.length + 1);
  team.approvals.push({ id: newId(tx, 'a'), scope, by });
}

export function allowedHosts(team: Team, { hosts }: Pick<Task, 'hosts'>): string[] {
  return [...hosts, ...team.approvals.flatMap(({ scope }) => (scope.kind === 'host' ? scope.host : []))];
}

/** Outside the sandbox `setup` waits for the check's consent, so the card shows both. */
export function checkAction({ setup, check }: Team): Action {
  return { kind: 'command', command: [setup, check].filter(Boolean).join('\n'), sandboxed: false };
}

/** A project's commands run what members wrote, so without a sandbox they need consent as a member's commands do. */
export function confinementOf(host: Host, team: Team, consent: boolean): Confinement {
  if (host.sandbox) return 'sandboxed';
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
