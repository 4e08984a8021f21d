import { readProvider } from '../../claude/provider.ts';
import { TurnFailed } from '../../claude/turn-failed.ts';
import { verifyCredentials } from '../../claude/verify.ts';
import { prepareDataFolder } from '../data-folder.ts';
import { knownSecrets } from '../known-secrets.ts';
import type { Configuration } from '../settings/load.ts';
import { words } from '../words.ts';
import { type Finding, failed, passed } from './finding.ts';

/** Tries even if no credentials are in sight, since Claude Code may have some in the system's keychain. */
export async function checkModel(
  configuration: Configuration,
  ifNoCredentials: string = words.doctor.noCredentials,
): Promise<Finding> {
  const { env, places, settings } = configuration;
  const provider = readProvider(env, places.home);
  prepareDataFolder(places);
  const cause = await verifyCredentials({ provider, env, cwd: places.data, model: settings.TEAMLEAD_MODEL });
  if (cause === undefined) return passed(words.doctor.modelWorks);
  if (!provider.hasCredentials) return failed(ifNoCredentials);
  if (cause instanceof TurnFailed && cause.trouble === 'outage') return failed(words.doctor.modelUnreachable);
  return failed(words.doctor.modelFails(knownSecrets(configuration, provider).mask(cause.message)));
}
