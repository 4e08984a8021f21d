import { liftBudgetPause } from '../budget/rules.ts';
import { noAccess } from '../decisions/access.ts';
import { withdrawDecisions } from '../decisions/lifecycle.ts';
import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { advanceMerge, interruptMerge, mergesOf } from '../merges/queue.ts';
import { readModel, readText, within } from '../parse-input.ts';
import { decisionOf, openTasks, pollOf } from '../tasks/queries.ts';
import { requeue, stopProcesses } from '../tasks/transitions.ts';
import { find, openTeamOf, type Transaction } from '../transaction.ts';
import type { PermissionMode } from '../values.ts';
import { isLooser } from './queries.ts';
import { noProjectSettings, type SettingsChange, type Team } from './record.ts';

export function configure(tx: Transaction, event: EventOf<'configure'>): Receipt {
  const team = openTeamOf(tx, event);
  const { permissions } = team;
  const opened = openedTo(team);
  const changes = (name: 'check' | 'setup'): boolean =>
    (event.settings[name]?.trim() ?? team[name] ?? '') !== (team[name] ?? '');
  if (changes('check') || changes('setup')) abandonChecks(tx, team);
  changeSettings(tx, team, event.settings);
  if (team.permissions !== permissions || !opened.isSubsetOf(openedTo(team))) restartUnderNewRules(tx, team);
  else if (opened.size < openedTo(team).size) reopenIdleSandboxes(tx, team);
  if (event.settings.budgetUsd !== undefined) liftBudgetPause(tx, team);
  return { kind: 'team', team: team.id };
}

export function forget(tx: Transaction, { item, ...event }: EventOf<'forget'>): Receipt {
  const team = openTeamOf(tx, event);
  const approval = team.approvals.find(({ id }) => id === item);
  if (!approval && !team.notes.some(({ id }) => id === item)) refuse({ code: 'stale-button' });
  team.approvals = team.approvals.filter(({ id }) => id !== item);
  team.notes = team.notes.filter(({ id }) => id !== item);
  if (approval) restartUnderNewRules(tx, team);
  return { kind: 'team', team: team.id };
}

export function changeSettings(tx: Transaction, team: Team, change: SettingsChange): void {
  const { permissions, budgetUsd, model, language } = change;
  const { loosestMode } = tx.state.bot.main.runtime;
  if (permissions && isLooser(permissions, loosestMode)) refuse({ code: 'mode-too-loose', loosest: loosestMode });
  if (budgetUsd !== undefined && !(budgetUsd > 0 && Number.isFinite(budgetUsd))) refuse({ code: 'bad-budget' });
  if (permissions) changeMode(tx, team, permissions);
  team.budgetUsd = budgetUsd ?? team.budgetUsd;
  team.language = language ?? team.language;
  if (model !== undefined) team.model = readModel(model);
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

function changeProjectSettings(tx: Transaction, team: Team, change: SettingsChange): void {
  const { check, setup, copy, ports, read, env, base, forgetsBase } = change;
  for (const list of [ports, read, env]) within('openedItems', list?.length ?? 0);
  if (!team.project && (copy?.length || base)) refuse({ code: 'needs-project' });
  const command = (typed: string): string | undefined => (typed.trim() ? readText(typed) : undefined);
  const changed = {
    ...(check !== undefined && { check: command(check) }),
    ...(setup !== undefined && { setup: command(setup) }),
    ...(copy && { copy }),
    ...(ports && { ports }),
    ...(read && { read }),
    ...(env && { env }),
    ...(base && { base }),
  };
  if (Object.keys(changed).length === 0) return;
  Object.assign(team, changed);
  if (base) for (const task of openTasks(tx.state, team.id)) task.git.base &&= base;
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

/** A new check must inherit neither what the old one found nor the consent that the user gave to it. */
function abandonChecks(tx: Transaction, team: Team): void {
  for (const task of openTasks(tx.state, team.id)) {
    const topic = decisionOf(tx.state, task)?.topic;
    const isAsking = topic?.kind === 'permission' && topic.purpose === 'check';
    if (isAsking || task.state.kind === 'checking') requeue(tx, task, 'check');
    else if ('consent' in task.state) task.state.consent = undefined;
  }
  withdrawDecisions(tx, team, (topic) => topic.kind === 'permission' && topic.purpose === 'merge');
  for (const merge of mergesOf(tx, team)) {
    if (merge.stage === 'asking') advanceMerge(merge, 'combining');
    else interruptMerge(tx, merge);
  }
}
