import { advanceMerge } from '../merges/queue.ts';
import type { Merge } from '../merges/record.ts';
import { refuseMerge } from '../merges/rules.ts';
import { execute } from '../runs/executions.ts';
import { hasUnread } from '../runs/mail.ts';
import { startPolling } from '../runs/polling.ts';
import { pollOf, runOf } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { attach, relay } from '../tasks/steering.ts';
import { block, continueRun, moveTo, requeue, tell } from '../tasks/transitions.ts';
import type { Team } from '../teams/record.ts';
import { changeSettings } from '../teams/settings.ts';
import { log, type Transaction, teamOf } from '../transaction.ts';
import type { Action, Scope, User } from '../values.ts';
import { isOpen, noAccess, openToTask } from './access.ts';
import { closeDecision, tasksHeldBy } from './lifecycle.ts';
import { addStandingApproval, type Permission } from './permissions.ts';
import type { Decision, Tap } from './record.ts';
import { describeAction, isOpening } from './scopes.ts';

/** Applies the user's tap on a permission card. */
export function decidePermission(tx: Transaction, task: Task, permission: Permission, tap: Tap): void {
  const { decision, choice, by, text, files } = tap;
  const { action, scope, purpose } = permission;
  const isApproved = choice === 'approve' || choice === 'always';
  const verb = choice === 'always' ? 'always allowed' : isApproved ? 'approved' : 'denied';
  log(tx, task, `${by.name} (${by.id}) ${verb}: ${describeAction(action)}${text && `; note: ${text}`}`);
  if (choice === 'always') allowAlways(tx, teamOf(tx, task), scope, by);

  const merge = tx.state.merges[permission.merge ?? ''];
  if (merge) {
    decideForMerge(tx, merge, action, isApproved);
    if (choice === 'deny-with-note') relay(tx, task, by, text, files);
    return;
  }
  attach(tx, task, files);
  if (action.kind === 'host' && !isApproved) task.grants.deniedHosts.push(action.host);
  if (purpose === 'setup' || purpose === 'check') {
    if (text) tell(tx, task, { kind: 'user', text, files: [] });
    decideForBot(tx, task, permission, choice === 'deny-with-note' ? 'replied' : isApproved ? 'given' : 'refused');
  } else if (isApproved) {
    approveForMember(tx, task, permission, decision.id);
  } else {
    tell(tx, task, { kind: 'denied', action, note: text || undefined }, decision.id);
    continueRun(tx, task);
  }
}

/** A host, port or folder that has been opened to the whole team since it was asked for needs no tap. */
export function settleIfOpen(tx: Transaction, decision: Decision, permission: Permission): void {
  const { action, purpose } = permission;
  if (
    !isOpening(action) ||
    purpose === 'merge' ||
    purpose === 'base' ||
    !isOpen(teamOf(tx, decision), noAccess(), action)
  )
    return;
  const tasks = tasksHeldBy(tx.state, decision);
  closeDecision(tx, decision);
  for (const task of tasks) {
    if (purpose === 'setup' || purpose === 'check') decideForBot(tx, task, permission, 'given');
    else approveForMember(tx, task, permission, decision.id);
  }
}

function allowAlways(tx: Transaction, team: Team, scope: Scope, by: User): void {
  // These two are settings, so that they show in `/team settings` and are remembered for the project.
  if (scope.kind === 'port') changeSettings(tx, team, { ports: [...new Set([...team.ports, scope.port])] });
  else if (scope.kind === 'read') changeSettings(tx, team, { read: [...new Set([...team.read, scope.path])] });
  else addStandingApproval(tx, team, scope, by);
}

function decideForMerge(tx: Transaction, merge: Merge, action: Action, isApproved: boolean): void {
  if (!isApproved) {
    refuseMerge(tx, merge, { kind: 'check-denied' });
    return;
  }
  if (action.kind === 'host') merge.access.hosts.push(action.host);
  else merge.consent = true;
  advanceMerge(merge, 'combining');
}

/** For the bot's own `setup` or check of a task. */
function decideForBot(
  tx: Transaction,
  task: Task,
  { action, purpose }: Permission,
  answer: 'given' | 'refused' | 'replied',
): void {
  const next = ('next' in task.state && task.state.next) || 'work';
  if (action.kind === 'host' && answer === 'given') {
    openToTask(tx, task, action);
    requeue(tx, task, next);
  } else if (purpose === 'setup' && !teamOf(tx, task).setup) {
    // The usual install is only the bot's guess, so the task goes on without it.
    requeue(tx, task, next);
  } else if (purpose === 'setup') {
    block(tx, task, 'setup-denied', action.kind === 'host' ? action.host : '');
  } else if (answer === 'replied') {
    // The reply is for the member, who then has more to do before anything is checked.
    requeue(tx, task);
  } else {
    // Without the host, the check runs again and its failure goes to the member as usual.
    requeue(tx, task, 'check', action.kind === 'host' ? undefined : answer);
  }
}

function approveForMember(tx: Transaction, task: Task, { action, timing }: Permission, decision: string): void {
  const poll = pollOf(task);
  if (isOpening(action)) {
    const goesOnPolling = poll && !hasUnread(task);
    openToTask(tx, task, action, goesOnPolling ? undefined : decision);
    if (goesOnPolling) moveTo(tx, task, { kind: 'polling', poll });
    else continueRun(tx, task);
  } else if (action.kind === 'command' && timing) {
    // A message from the user comes first. The member can then start the wait without asking again.
    if (startPolling(tx, task, { ...action, timing }).kind === 'unread') grantToMember(tx, task, action, decision);
  } else if (runOf(task) && (action.kind === 'fetch' || action.kind === 'tool')) {
    // Claude Code serves these itself, and its call is still waiting.
    grantToMember(tx, task, action, decision);
  } else {
    execute(tx, task, decision, action);
  }
}

function grantToMember(tx: Transaction, task: Task, action: Action, decision: string): void {
  task.grants.actions.push(action);
  tell(tx, task, { kind: 'approved', action }, decision);
  continueRun(tx, task);
}
