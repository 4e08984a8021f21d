import { liftBudgetPause } from '../budget/rules.ts';
import { checkBase } from '../checks/rules.ts';
import { noAccess } from '../decisions/access.ts';
import { withdrawDecisions } from '../decisions/lifecycle.ts';
import { checksOutside } from '../decisions/permissions.ts';
import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { advanceMerge, interruptMerge, mergesOf } from '../merges/queue.ts';
import { openOutcomes } from '../outcomes/queries.ts';
import { readCommand, readModel, within } from '../parse-input.ts';
import { setReviewer } from '../reviews/reviewer.ts';
import { removeSchedule } from '../schedules/rules.ts';
import { decisionOf, openTasks, pollOf } from '../tasks/queries.ts';
import { requeue, stopProcesses } from '../tasks/transitions.ts';
import { find, openTeamOf, type Transaction } from '../transaction.ts';
import type { PermissionMode, User } from '../values.ts';
import { isLooser } from './queries.ts';
import { noProjectSettings, type SettingsChange, type Team } from './record.ts';

const AFFECT_CHECKS = ['check', 'setup', 'copy', 'ports', 'read', 'env', 'base'] as const;

/** What `forget` takes to put a project's check back in the sandbox. */
export const OUTSIDE_APPROVAL = 'outside';

export function configure(tx: Transaction, event: EventOf<'configure'>): Receipt {
  const team = openTeamOf(tx, event);
  const { permissions } = team;
  const opened = openedTo(team);
  const { settings, by } = event;
  const changes = (name: 'check' | 'setup'): boolean =>
    settings[name] !== undefined && commandOf(settings[name]) !== team[name];
  const changesInput = (name: 'env' | 'copy'): boolean =>
    !!settings[name] && JSON.stringify(settings[name]) !== JSON.stringify(team[name]);
  // First, so that a check which is cut off is reported with the command that was running.
  if (changes('check') || changes('setup') || changesInput('env') || changesInput('copy'))
    dropVerdicts(tx, team, !!(settings.check ?? team.check)?.trim());
  changeSettings(tx, team, settings);
  if (AFFECT_CHECKS.some((name) => settings[name] !== undefined)) checkBase(tx, team, by);
  if (settings.branches) followBase(tx, team, settings.branches);
  if (team.permissions !== permissions || !opened.isSubsetOf(openedTo(team))) restartUnderNewRules(tx, team);
  else if (opened.size < openedTo(team).size) reopenIdleSandboxes(tx, team);
  if (event.settings.budgetUsd !== undefined) liftBudgetPause(tx, team);
  return { kind: 'team', team: team.id };
}

export function forget(tx: Transaction, { item, ...event }: EventOf<'forget'>): Receipt {
  const team = openTeamOf(tx, event);
  if (item === OUTSIDE_APPROVAL) {
    allowOutside(tx, team, undefined, event.by);
    return { kind: 'team', team: team.id };
  }
  if (tx.state.schedules[item]?.team === team.id) {
    removeSchedule(tx, team, item);
    return { kind: 'team', team: team.id };
  }
  const approval = team.approvals.find(({ id }) => id === item);
  if (!approval && !team.notes.some(({ id }) => id === item)) refuse({ code: 'stale-button' });
  team.approvals = team.approvals.filter(({ id }) => id !== item);
  team.notes = team.notes.filter(({ id }) => id !== item);
  if (approval) restartUnderNewRules(tx, team);
  return { kind: 'team', team: team.id };
}

/** Lets exactly these commands run outside the sandbox, for every team on the project. With none, takes that back. */
export function allowOutside(tx: Transaction, team: Team, commands: string | undefined, by: User): void {
  const path = team.project?.path ?? refuse({ code: 'needs-project' });
  tx.state.projects[path] = { ...noProjectSettings(), ...find(tx, 'projects', path), allowedOutside: commands };
  for (const other of Object.values(tx.state.teams)) {
    if (other.project?.path !== path) continue;
    const wasOutside = checksOutside(other);
    other.allowedOutside = commands;
    if (checksOutside(other) === wasOutside) continue;
    restartChecks(tx, other);
    if (!other.implicit || other === team) checkBase(tx, other, by);
  }
}

export function changeSettings(tx: Transaction, team: Team, change: SettingsChange): void {
  const { permissions, budgetUsd, model, effort, reviewer, language } = change;
  const { loosestMode } = tx.state.bot.main.runtime;
  if (permissions && isLooser(permissions, loosestMode)) refuse({ code: 'mode-too-loose', loosest: loosestMode });
  if (budgetUsd !== undefined && !(budgetUsd > 0 && Number.isFinite(budgetUsd))) refuse({ code: 'bad-budget' });
  if (permissions) changeMode(tx, team, permissions);
  team.budgetUsd = budgetUsd ?? team.budgetUsd;
  team.language = language ?? team.language;
  if (model !== undefined) team.model = readModel(model);
  if (effort !== undefined) team.effort = effort || undefined;
  if (reviewer !== undefined) setReviewer(team, reviewer);
  changeProjectSettings(tx, team, change);
}

export function changeMode(tx: Transaction, team: Team, mode: PermissionMode): void {
  if (team.permissions === 'bypass' && mode !== 'bypass') {
    // Nobody approved what was opened under `bypass`.
    for (const task of openTasks(tx.state, team.id)) Object.assign(task.grants, noAccess());
    for (const merge of mergesOf(tx, team)) merge.access = noAccess();
  }
  team.permissions = mode;
}

function commandOf(typed: string): string | undefined {
  return typed.trim() ? readCommand(typed) : undefined;
}

function changeProjectSettings(tx: Transaction, team: Team, change: SettingsChange): void {
  const { check, setup, copy, ports, read, env, base, forgetsBase } = change;
  for (const list of [ports, read, env]) within('openedItems', list?.length ?? 0);
  if (!team.project && (copy?.length || base)) refuse({ code: 'needs-project' });
  const changed = {
    ...(check !== undefined && { check: commandOf(check) }),
    ...(setup !== undefined && { setup: commandOf(setup) }),
    ...(copy && { copy }),
    ...(ports && { ports }),
    ...(read && { read }),
    ...(env && { env }),
    ...(base && { base }),
  };
  if (Object.keys(changed).length === 0) return;
  Object.assign(team, changed);
  if (base) for (const { git } of openTasks(tx.state, team.id)) if (!git.onto) git.base &&= base;
  if (!team.project) return;
  const remembered = { ...noProjectSettings(), ...find(tx, 'projects', team.project.path), ...changed };
  tx.state.projects[team.project.path] = forgetsBase ? { ...remembered, base: undefined } : remembered;
}

/** A sandbox and a check keep the permissions that they started with, so they have to start again. */
export function restartUnderNewRules(tx: Transaction, team: Team): void {
  for (const task of openTasks(tx.state, team.id)) {
    if (pollOf(task)) requeue(tx, task);
    stopProcesses(tx, task);
  }
  for (const merge of mergesOf(tx, team)) interruptMerge(tx, merge);
}

/** Opening more is no reason to end a background job. Such a task gets it in its next sandbox, or when it asks. */
function reopenIdleSandboxes(tx: Transaction, team: Team): void {
  for (const task of openTasks(tx.state, team.id)) {
    if (task.sandbox.jobs.length === 0 && task.state.kind !== 'executing') stopProcesses(tx, task);
  }
}

function openedTo({ ports, read, env }: Team): Set<string> {
  return new Set([...ports, ...read, ...env].map((item) => JSON.stringify(item)));
}

/** A verdict is about a command and what it is given. Once that has changed, no card or merge may rest on it. */
function dropVerdicts(tx: Transaction, team: Team, hasCheck: boolean): void {
  restartChecks(tx, team);
  const plans = Object.values(tx.state.plans).filter((plan) => plan.team === team.id);
  for (const { result } of [...openTasks(tx.state, team.id), ...plans]) {
    if (result && !result.isAccepted) Object.assign(result, { verdict: undefined, baseVerdict: undefined });
  }
  for (const outcome of openOutcomes(tx.state, team.id)) {
    const recheck = outcome.summarised || outcome.merge ? 'changed' : 'due';
    Object.assign(outcome, { verdict: undefined, baseVerdict: undefined, recheck: hasCheck ? recheck : undefined });
  }
  for (const merge of mergesOf(tx, team)) {
    if (merge.stage !== 'landing') Object.assign(merge, { verdict: undefined, checks: 'always' });
  }
}

/** A check that runs on new terms must inherit neither what the old one found nor the consent that the user gave to it. */
function restartChecks(tx: Transaction, team: Team): void {
  for (const task of openTasks(tx.state, team.id)) {
    const { state } = task;
    const topic = decisionOf(tx.state, task)?.topic;
    const isAsking = topic?.kind === 'permission' && topic.purpose === 'check';
    const isFailing = state.kind === 'failing' && tx.state.outcomes[state.outcome]?.merge?.status !== 'merging';
    task.retryCounts.checks = 0;
    if (isAsking || isFailing || state.kind === 'checking' || state.kind === 'reviewing') requeue(tx, task, 'check');
    else if (state.kind === 'preparing') requeue(tx, task, state.next);
    else if (state.kind === 'queued') state.consent = undefined;
  }
  withdrawDecisions(tx, team, (topic) => topic.kind === 'permission' && topic.purpose === 'merge');
  for (const merge of mergesOf(tx, team)) {
    if (merge.stage === 'asking') advanceMerge(merge, 'combining');
    else interruptMerge(tx, merge);
  }
}

/** Work that waits for a branch that is gone, as after a rename, is offered for the new base instead. */
function followBase(tx: Transaction, team: Team, branches: string[]): void {
  for (const outcome of openOutcomes(tx.state, team.id)) {
    const { work, merge } = outcome;
    if (!work || work.isOwnBase || branches.includes(work.base) || merge?.status === 'merging') continue;
    work.base = team.base;
    outcome.merge = undefined;
  }
}
