import { type Finding, isFailure, passed, warned } from '../../app/finding.ts';
import { invocation } from '../../app/installation.ts';
import { checkGit, checkSandbox } from '../../app/machine-checks.ts';
import type { Configuration } from '../../app/settings/load.ts';
import { words } from '../../app/words.ts';
import { describeError } from '../../language/wording.ts';
import { createSecrets } from '../../system/secrets.ts';
import { createProjects } from '../../workspace/projects.ts';
import { checkDiscord } from './discord.ts';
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

async function checkProjects({ paths, env }: Configuration): Promise<Finding> {
  if (!paths.projects) return warned(words.doctor.projectsUnset);
  const { length: count } = await createProjects({ paths, env, secrets: createSecrets(), describeError }).names();
  return count > 0
    ? passed(words.doctor.projects(paths.projects, count))
    : warned(words.doctor.noProjects(paths.projects));
}
