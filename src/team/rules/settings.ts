import type { EventOf, Receipt, SettingsChange } from '../events.ts';
import { isLooser, openTasks } from '../queries.ts';
import type { Team } from '../records/team.ts';
import { refuse } from '../refusals.ts';
import { find, openTeamOf, type Turn } from '../turn.ts';
import { readModel, readText } from '../typed.ts';
import { liftBudgetPause } from './budget.ts';
import { withdrawDecisions } from './decisions.ts';
import { advanceMerge, interruptMerge, mergesOf } from './merge-queue.ts';
import { requeue, suspend } from './moves.ts';

export function configure(turn: Turn, event: EventOf<'configure'>): Receipt {
  const team = openTeamOf(turn, event);
  const { permissions } = team;
  const changes = (name: 'check' | 'setup'): boolean =>
    (event.settings[name]?.trim() ?? team[name] ?? '') !== (team[name] ?? '');
  if (changes('check') || changes('setup')) abandonChecks(turn, team);
  changeSettings(turn, team, event.settings);
  if (team.permissions !== permissions) restartUnderNewRules(turn, team);
  if (event.settings.budgetUsd !== undefined) liftBudgetPause(turn, team);
  return { kind: 'team', team: team.id };
}

export function forget(turn: Turn, { item, ...event }: EventOf<'forget'>): Receipt {
  const team = openTeamOf(turn, event);
  const approval = team.approvals.find(({ id }) => id === item);
  if (!approval && !team.notes.some(({ id }) => id === item)) refuse({ code: 'stale-button' });
  team.approvals = team.approvals.filter(({ id }) => id !== item);
  team.notes = team.notes.filter(({ id }) => id !== item);
  if (approval) restartUnderNewRules(turn, team);
  return { kind: 'team', team: team.id };
}

export function changeSettings(turn: Turn, team: Team, change: SettingsChange): void {
  const { permissions, budgetUsd, model, language } = change;
  const { loosestMode } = turn.state.bot.main.host;
  if (permissions && isLooser(permissions, loosestMode)) refuse({ code: 'mode-too-loose', loosest: loosestMode });
  if (budgetUsd !== undefined && !(budgetUsd > 0 && Number.isFinite(budgetUsd))) refuse({ code: 'bad-budget' });
  team.permissions = permissions ?? team.permissions;
  team.budgetUsd = budgetUsd ?? team.budgetUsd;
  team.language = language ?? team.language;
  if (model !== undefined) team.model = readModel(model);
  changeProjectSettings(turn, team, change);
}

function changeProjectSettings(turn: Turn, team: Team, change: SettingsChange): void {
  const { check, setup, copy, base, forgetsBase } = change;
  if (!team.project && (copy?.length || base)) refuse({ code: 'needs-project' });
  const command = (typed: string): string | undefined => (typed.trim() ? readText(typed) : undefined);
  const changed = {
    ...(check !== undefined && { check: command(check) }),
    ...(setup !== undefined && { setup: command(setup) }),
    ...(copy && { copy }),
    ...(base && { base }),
  };
  if (Object.keys(changed).length === 0) return;
  Object.assign(team, changed);
  if (base) for (const task of openTasks(turn.state, team.id)) task.base &&= base;
  if (!team.project) return;
  const remembered = { copy: [], ...find(turn, 'projects', team.project.path), ...changed };
  turn.state.projects[team.project.path] = forgetsBase ? { ...remembered, base: undefined } : remembered;
}

/** A process, a check and a `wait` keep the permissions that they started with, so they have to start again. */
export function restartUnderNewRules(turn: Turn, team: Team): void {
  for (const task of openTasks(turn.state, team.id)) {
    if (task.watch) requeue(turn, task);
    else suspend(turn, task);
  }
  for (const merge of mergesOf(turn, team)) interruptMerge(turn, merge);
}

/** A new check must inherit neither what the old one found nor the consent that the user gave to it. */
function abandonChecks(turn: Turn, team: Team): void {
  for (const task of openTasks(turn.state, team.id)) {
    const subject = turn.state.decisions[task.decision ?? '']?.subject;
    const isAsking = subject?.kind === 'permission' && subject.purpose === 'check';
    if (isAsking || task.state === 'checking') requeue(turn, task, 'check');
    task.checkConsent = undefined;
  }
  withdrawDecisions(turn, team, (subject) => subject.kind === 'permission' && subject.purpose === 'merge');
  for (const merge of mergesOf(turn, team)) {
    if (merge.stage === 'asking') advanceMerge(merge, 'combining');
    else interruptMerge(turn, merge);
  }
}
