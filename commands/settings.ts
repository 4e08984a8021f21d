import { refuse } from '../src/core/errors.ts';
import { readList, readPorts, readVariables } from '../src/core/parse-input.ts';
import type { SettingsChange, Team } from '../src/core/teams/record.ts';
import { effort, language } from '../src/core/values.ts';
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
    option.text('ports', 'ports'),
    option.text('read', 'read'),
    option.text('env', 'env'),
    option.text('base', 'base', { suggest: suggestBranches }),
    option.budget,
    option.permissions,
    option.model,
    option.text('effort', 'effort', { choices: { ...effort.enum, default: 'default' } }),
    option.reviewer,
    option.text('language', 'language', { choices: LANGUAGE_NAMES }),
    option.team,
  ],
  async run(call) {
    const { engine, projects } = call.services;
    const team = await teamOf(call);
    const change = await changeOf(call, team);
    // First, so that a new secret is masked before any task can print it.
    await projects.learnSecrets({ ...team, copy: change.copy ?? [], env: change.env ?? [] });
    if (Object.values(change).some((value) => value !== undefined)) {
      await engine.submit({ type: 'configure', team: team.id, settings: change, by: call.by });
    }
    return settingsCard(engine.state(), call.teamById(team.id), 0, call.t);
  },
};

async function changeOf(call: Call, { project }: Team): Promise<SettingsChange> {
  const { projects } = call.services;
  const list = <T>(name: string, read: (typed: string) => T[]): T[] | undefined => {
    const typed = clearable(call, name);
    return typed === undefined ? undefined : read(typed);
  };
  const [copy, folders, env] = [list('copy', readList), list('read', readList), list('env', readVariables)];
  if (env) projects.verifyVariables(env);
  if (project && copy) await projects.verifyCopy(project.path, copy);
  return {
    ...settingsOf(call),
    setup: clearable(call, 'setup'),
    copy,
    ports: list('ports', readPorts),
    read: folders && [...new Set(await Promise.all(folders.map(projects.resolveFolder)))],
    env,
    ...(await baseOf(call, project)),
    effort: optional(call, 'effort') === 'default' ? '' : effort.optional().parse(optional(call, 'effort')),
    language: language.optional().parse(optional(call, 'language')),
  };
}

async function baseOf(call: Call, project: Team['project']): Promise<SettingsChange> {
  const { projects } = call.services;
  const base = clearable(call, 'base');
  if (!project || base === undefined) return { base };
  const branches = await projects.branches(project.path);
  if (base) return { base: await projects.resolveBranch(project.path, base), branches };
  const { branch } = await projects.resolve(project.path);
  return { base: branch ?? refuse({ code: 'no-base', name: project.name }), forgetsBase: true, branches };
}
