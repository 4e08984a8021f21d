import { readProvider } from '../../agents/claude/provider.ts';
import { verifyCredentials } from '../../agents/claude/single-turn.ts';
import { checkGit, checkSandbox, type Finding, failed, isFailure, passed, warned } from '../../app/checks.ts';
import { prepareDataFolder } from '../../app/data-folder.ts';
import { EXIT } from '../../app/lifetime.ts';
import {
  type Configuration,
  isWorkerOnly,
  knownSecrets,
  loadConfiguration,
  loadWorkerConfiguration,
} from '../../app/settings/load.ts';
import { invocation, wording } from '../../app/terminal.ts';
import { problemOf } from '../../core/errors.ts';
import { repositoriesIn } from '../../workspace/projects.ts';
import { checkDiscord } from './discord.ts';
import { checkGitHub } from './github.ts';

const MARKS = { success: '✓', warn: '!', error: '✗' };

export async function doctor({ worker }: { worker?: boolean }): Promise<void> {
  const isWorker = worker || isWorkerOnly();
  const configuration = isWorker ? loadWorkerConfiguration() : loadConfiguration();
  console.log(isWorker ? wording.workers.checking : wording.doctor.checking);
  const findings = await (isWorker ? runWorkerChecks : runChecks)(configuration);
  for (const { level, text } of findings) console.log(`${MARKS[level]} ${text.replaceAll('\n', '\n  ')}`);
  console.log(`\n${summarize(findings)}`);
  if (findings.some(isFailure)) process.exitCode = EXIT.failed;
}

/** Runs every check even if some fail, so that one run shows all there is to fix. */
export async function runChecks(configuration: Configuration): Promise<Finding[]> {
  const { settings, env, warnings } = configuration;
  prepareDataFolder(configuration.paths);
  const findings = await Promise.all([
    checkDiscord(settings),
    checkModel(configuration),
    checkGit(env),
    checkSandbox(configuration),
    checkProjects(configuration),
    checkGitHub(configuration),
    checkQueue(configuration, 'bot'),
  ]);
  return [...findings.flat(), ...warnings.map(warned)];
}

async function runWorkerChecks(configuration: Configuration): Promise<Finding[]> {
  prepareDataFolder(configuration.paths);
  const findings = await Promise.all([
    checkQueue(configuration, 'worker'),
    checkModel(configuration),
    checkGit(configuration.env),
    checkSandbox(configuration, 'worker'),
  ]);
  return [...findings.flat(), ...configuration.warnings.map(warned)];
}

async function checkQueue({ settings, paths }: Configuration, role: 'bot' | 'worker'): Promise<Finding[]> {
  const url = settings.TEAMLEAD_QUEUE_URL;
  return url ? [await (await import('./queue.ts')).inspectQueue(url, paths, role)] : [];
}

export function summarize(findings: Finding[]): string {
  const failures = findings.filter(isFailure).length;
  return failures === 0 ? wording.doctor.healthy : wording.doctor.unhealthy(failures, invocation());
}

async function checkProjects({ paths }: Configuration): Promise<Finding> {
  if (!paths.projects) return warned(wording.doctor.projectsUnset);
  const { length: count } = await repositoriesIn(paths.projects);
  return count > 0
    ? passed(wording.doctor.projects(paths.projects, count))
    : warned(wording.doctor.noProjects(paths.projects));
}

/** Tries even if no credentials were found, since Claude Code may have some in the system's keychain. */
export async function checkModel(
  configuration: Configuration,
  ifNoCredentials: string = wording.doctor.noCredentials,
): Promise<Finding> {
  const { env, paths, settings } = configuration;
  const provider = readProvider(env, paths.home);
  prepareDataFolder(paths);
  const cause = await verifyCredentials({ provider, env, cwd: paths.data, model: settings.TEAMLEAD_MODEL });
  if (cause === undefined) return passed(wording.doctor.modelWorks);
  if (!provider.hasCredentials) return failed(ifNoCredentials);
  const unavailable = problemOf(cause, 'model-unavailable');
  if (unavailable?.trouble === 'outage') return failed(wording.doctor.modelUnreachable);
  return failed(
    wording.doctor.modelFails(knownSecrets(configuration, provider).mask(unavailable?.detail ?? cause.message)),
  );
}
