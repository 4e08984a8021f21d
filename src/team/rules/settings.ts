import type { EventOf, Receipt, SettingsChange } from '../events.ts';
import { hasProcess, isLooser, openTasks } from '../queries.ts';
import type { Team } from '../records/team.ts';
import { refuse } from '../refusals.ts';
import { find, openTeamOf, type Turn } from '../turn.ts';
import { readModel, readText } from '../typed.ts';
import { liftBudgetPause } from './budget.ts';
import { requeue, suspend } from './moves.ts';

export function configure(turn: Turn, event: EventOf<'configure'>): Receipt {
  const team = openTeamOf(turn, event);
  const { permissions, check } = team;
  changeSettings(turn, team, event.settings);
  if (team.permissions !== permissions) restartUnderNewRules(turn, team);
  // An outcome must not credit a new check with what the old one found.
  for (const task of openTasks(turn.state, team.id))
    if (team.check !== check && task.state === 'checking') suspend(turn, task);
  liftBudgetPause(turn, team);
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

function changeProjectSettings(turn: Turn, team: Team, { check, setup, copy, base }: SettingsChange): void {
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
  if (team.project)
    turn.state.projects[team.project.path] = { copy: [], ...find(turn, 'projects', team.project.path), ...changed };
}

/** A process and a `wait` keep the permissions that they started with, so they have to start again. */
export function restartUnderNewRules(turn: Turn, team: Team): void {
  for (const task of openTasks(turn.state, team.id)) {
    if (hasProcess(task)) suspend(turn, task);
    else if (task.watch) requeue(turn, task);
  }
}
