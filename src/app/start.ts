import { setFlagsFromString } from 'node:v8';
import { readProvider } from '../agents/claude/provider.ts';
import type { DescribeError } from '../core/ports.ts';
import { describeError } from '../language/wording.ts';
import { type Clock, systemClock } from '../system/clock.ts';
import { createLogger } from '../system/logger.ts';
import type { AppDeps } from './deps.ts';
import { exitCodeOf, superviseProcess } from './lifetime.ts';
import {
  botSecrets,
  type Configuration,
  knownSecrets,
  loadConfiguration,
  loadWorkerConfiguration,
  requireToken,
} from './settings/load.ts';
import { explainError } from './terminal.ts';
import { readMachineName } from './workers/machine-name.ts';

/** Runs the bot until it is stopped or cannot go on, and then ends the process. */
export async function start(clock: Clock = systemClock): Promise<never> {
  const configuration = loadConfiguration();
  const token = requireToken(configuration.settings);
  // Imported here, because the proxy has to be in place before discord.js loads.
  return launch(configuration, clock, async (deps) => (await import('./wiring.ts')).runBot(deps, token));
}

/** The same for a worker, which is named after its host unless `name` is given. */
export async function startWorker(name?: string, clock: Clock = systemClock): Promise<never> {
  const configuration = loadWorkerConfiguration();
  const machine = readMachineName(name);
  return launch(configuration, clock, async (deps) => (await import('./workers/worker.ts')).runWorker(deps, machine));
}

async function launch(
  configuration: Configuration,
  clock: Clock,
  run: (deps: AppDeps) => Promise<never>,
): Promise<never> {
  // The bot is mostly idle, so memory matters more than speed. Set first, because a heap that has grown stays fragmented.
  setFlagsFromString('--optimize-for-size');
  const { settings, paths, env, warnings } = configuration;
  const provider = readProvider(env, paths.home);
  const secrets = knownSecrets(configuration, provider);
  const describe: DescribeError = (error, language) => secrets.mask(describeError(error, language));
  const logger = await createLogger(settings.LOG_LEVEL, secrets);
  const lifetime = superviseProcess(logger);
  for (const warning of warnings) logger.warn(warning);

  try {
    if (settings.HTTPS_PROXY) (await import('./proxy.ts')).useProxy(settings);
    return await run({
      ...configuration,
      botSecrets: botSecrets(settings, provider),
      provider,
      secrets,
      describeError: describe,
      logger,
      clock,
      lifetime,
    });
  } catch (error) {
    logger.debug({ error }, 'cannot go on');
    // A stop during start-up makes the start fail. That error is expected, so it is not shown.
    if (!lifetime.isStopping()) console.error(secrets.mask(explainError(error)));
    return lifetime.stop(exitCodeOf(error));
  }
}
