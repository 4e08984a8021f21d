import { setFlagsFromString } from 'node:v8';
import { readProvider } from '../agents/claude/provider.ts';
import type { DescribeError } from '../core/ports.ts';
import { describeError } from '../language/wording.ts';
import { type Clock, systemClock } from '../system/clock.ts';
import { createLogger } from '../system/logger.ts';
import { exitCodeOf, superviseProcess } from './lifetime.ts';
import { botSecrets, knownSecrets, loadConfiguration, requireToken } from './settings/load.ts';
import { explainError } from './terminal.ts';

/** Runs the bot until it is stopped or cannot go on, and then ends the process. */
export async function start(clock: Clock = systemClock): Promise<never> {
  // The bot is mostly idle, so memory matters more than speed. Set first, because a heap that has grown stays fragmented.
  setFlagsFromString('--optimize-for-size');
  const configuration = loadConfiguration();
  const { settings, paths, env, warnings } = configuration;
  const token = requireToken(settings);
  const provider = readProvider(env, paths.home);
  const secrets = knownSecrets(configuration, provider);
  const describe: DescribeError = (error, language) => secrets.mask(describeError(error, language));
  const logger = await createLogger(settings.LOG_LEVEL, secrets);
  const lifetime = superviseProcess(logger);
  for (const warning of warnings) logger.warn(warning);

  try {
    if (settings.HTTPS_PROXY) (await import('./proxy.ts')).useProxy(settings);
    // Imported here, because the proxy has to be in place before discord.js loads.
    const { runBot } = await import('./wiring.ts');
    return await runBot({
      ...configuration,
      token,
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
