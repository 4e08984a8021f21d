import { refuse } from '../src/core/errors.ts';
import { readList } from '../src/core/parse-input.ts';
import type { SettingsChange, Team } from '../src/core/teams/record.ts';
import { language } from '../src/core/values.ts';
import { LANGUAGE_NAMES, settingsCard } from '../src/discord/cards/settings.ts';
import * as option from './options.ts';
import { clearable, optional, settingsOf, teamOf } from './reading.ts';
import type { Call, Subcommand } from './subcommand.ts';
import { suggestBranches } from './suggestions.ts';

export const settings: Subcommand = {
  name: 'settings',
  options: [
    option.check,
    option.text('setup', 'setup'),
    option.text('copy', 'copy'),
    option.text('base', 'base', { suggest: suggestBranches }),
    option.budget,
    option.permissions,
    option.model,
    option.text('language', 'language', { choices: LANGUAGE_NAMES }),
    option.team,
  ],
  async run(call) {
    const { engine, projects } = call.services;
    const team = await teamOf(call);
    const change = await changeOf(call, team);
    if (Object.values(change).some((value) => value !== undefined)) {
      await engine.submit({ type: 'configure', team: team.id, settings: change, by: call.by });
    }
    const changed = call.teamById(team.id);
    if (change.copy) await projects.learnSecrets(changed);
    return settingsCard(changed, 0, call.t);
  },
};

async function changeOf(call: Call, { project }: Team): Promise<SettingsChange> {
  const { projects } = call.services;
  const typedCopy = clearable(call, 'copy');
  const copy = typedCopy === undefined ? undefined : readList(typedCopy);
  if (project && copy) await projects.verifyCopy(project.path, copy);
  return {
    ...settingsOf(call),
    setup: clearable(call, 'setup'),
    copy,
    ...(await baseOf(call, project)),
    language: language.optional().parse(optional(call, 'language')),
  };
}

async function baseOf(call: Call, project: Team['project']): Promise<SettingsChange> {
  const { projects } = call.services;
  const base = clearable(call, 'base');
  if (!project || base === undefined) return { base };
  if (base) return { base: await projects.resolveBranch(project.path, base) };
  const { branch } = await projects.resolve(project.path);
  return { base: branch ?? refuse({ code: 'no-base', name: project.name }), forgetsBase: true };
}
