import { isDeepStrictEqual } from 'node:util';
import type { Runtime } from '../bot/record.ts';
import type { EventOf, Receipt } from '../events.ts';
import { LIMITS } from '../limits.ts';
import { headline, readText, within } from '../parse-input.ts';
import { runOf } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { holdAndAsk } from '../tasks/transitions.ts';
import type { Team } from '../teams/record.ts';
import { ALLOWED, asStored, IGNORED, log, newId, OK, type Transaction, teamOf } from '../transaction.ts';
import type { Action, Scope, User } from '../values.ts';
import { isOpen, openToTask } from './access.ts';
import type { Topic } from './record.ts';
import { covers, describeAction, isOpening, scopeOf } from './scopes.ts';

export type Permission = Extract<Topic, { kind: 'permission' }>;

export function permissionFor(action: Action, purpose: Permission['purpose']): Permission {
  return { kind: 'permission', action, scope: scopeOf(action), purpose };
}

export function requestPermission(tx: Transaction, task: Task, event: EventOf<'permission-needed'>): Receipt {
  const { action, timing } = event;
  within('actionLength', JSON.stringify(action).length);
  const run = runOf(task);
  if (!run) return IGNORED;
  const team = teamOf(tx, task);
  if (isOpening(action)) {
    if (team.permissions === 'bypass' || isOpen(team, task.grants, action)) {
      openToTask(tx, task, action);
      return ALLOWED;
    }
  } else if (take(task.grants.actions, action)) {
    // The grant is used up in the same commit that lets the action start.
    run.inFlight.push(action);
    const { conversation } = task;
    conversation.inbox = conversation.inbox.filter(
      ({ body }) => !(body.kind === 'approved' && isSame(body.action, action)),
    );
    return ALLOWED;
  } else if (isStanding(team, action) || (action.kind === 'fetch' && task.grants.hosts.includes(action.host))) {
    log(tx, task, `allowed by a standing approval: ${describeAction(action)}`);
    // These act beyond the workspace, so the user is told if one is cut off.
    if (action.kind === 'tool' || (action.kind === 'command' && !action.sandboxed)) run.inFlight.push(action);
    return ALLOWED;
  }
  if (task.state.kind !== 'working') return IGNORED;
  // Checked now, so that the user's tap cannot be refused for it.
  if (timing && action.kind === 'command') readText(action.command);
  log(tx, task, `asks permission: ${describeAction(action)}`);
  const why = event.why && headline(event.why, LIMITS.noteLength);
  const endsJobs = (action.kind === 'read' && task.sandbox.jobs.length > 0) || undefined;
  return holdAndAsk(tx, task, { ...permissionFor(action, timing ? 'wait' : 'member'), why, timing, endsJobs });
}

export function endAction(_tx: Transaction, task: Task, { action }: EventOf<'action-ended'>): Receipt {
  take(runOf(task)?.inFlight ?? [], action);
  return OK;
}

/** Outside the sandbox `setup` waits for the check's consent, so the card shows both. */
export function checkAction({ setup, check }: Team): Action & { kind: 'command' } {
  return { kind: 'command', command: [setup, check].filter(Boolean).join('\n'), sandboxed: false };
}

/** A project's commands run what members wrote, so without a sandbox they need consent as a member's commands do. */
export function confinementOf(runtime: Runtime, team: Team, consent: boolean): Confinement {
  if (checksOutside(team)) return 'unsandboxed';
  if (runtime.sandbox) return 'sandboxed';
  return consent || team.permissions === 'bypass' ? 'unsandboxed' : 'forbidden';
}

/** Whether the user has let exactly this setup and check out of the sandbox. */
export function checksOutside(team: Team): boolean {
  return team.allowedOutside === checkAction(team).command;
}

export function addStandingApproval(tx: Transaction, team: Team, scope: Scope, by: User): void {
  if (team.approvals.some((approval) => isSame(approval.scope, scope))) return;
  within('standingApprovals', team.approvals.length + 1);
  team.approvals.push({ id: newId(tx, 'a'), scope, by });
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
export function isSame<T extends Action | Scope>(a: T, b: T): boolean {
  return isDeepStrictEqual(asStored(a), asStored(b));
}

/** `check` and `setup` run in the sandbox, outside it, or (`forbidden`) not at all without the user's consent. */
export type Confinement = 'sandboxed' | 'unsandboxed' | 'forbidden';

export function confinementOfCheck(runtime: Runtime, team: Team, consent: boolean): Confinement {
  return confinementOf(runtime, team, consent || isStanding(team, checkAction(team)));
}
