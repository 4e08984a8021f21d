import { createSecrets } from '../../sandbox/secrets.ts';
import { createProjects } from '../../workspace/projects.ts';
import { invocation } from '../installation.ts';
import type { Configuration } from '../settings/load.ts';
import { words } from '../words.ts';
import { checkDiscord } from './discord.ts';
import { type Finding, isFailure, passed, warned } from './finding.ts';
import { checkGit, checkSandbox } from './machine.ts';
import { checkModel } from './model.ts';

/** Runs every check, whichever of them fail, so that one look shows all there is to fix. */
export async function examine(configuration: Configuration): Promise<Finding[]> {
  const { settings, env, warnings } = configuration;
  const findings = await Promise.all([
    checkDiscord(settings),
    checkModel(configuration),
    checkGit(env),
    checkSandbox(env),
    checkProjects(configuration),
  ]);
  return [...findings.flat(), ...warnings.map(warned)];
}

export function verdictOn(findings: Finding[]): string {
  const failures = findings.filter(isFailure).length;
  return failures === 0 ? words.doctor.healthy : words.doctor.unhealthy(failures, invocation());
}

async function checkProjects({ places, env }: Configuration): Promise<Finding> {
  if (!places.projects) return warned(words.doctor.projectsUnset);
  const { length: count } = await createProjects({ places, env, secrets: createSecrets() }).names();
  return count > 0
    ? passed(words.doctor.projects(places.projects, count))
    : warned(words.doctor.noProjects(places.projects));
}
