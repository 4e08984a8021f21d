import { readProvider } from '../../agents/claude/provider.ts';
import { verifyCredentials } from '../../agents/claude/verify.ts';
import { prepareDataFolder } from '../../app/data-folder.ts';
import { type Finding, failed, passed } from '../../app/finding.ts';
import { knownSecrets } from '../../app/known-secrets.ts';
import type { Configuration } from '../../app/settings/load.ts';
import { words } from '../../app/words.ts';
import { problemOf } from '../../core/errors.ts';

/** Tries even if no credentials are in sight, since Claude Code may have some in the system's keychain. */
export async function checkModel(
  configuration: Configuration,
  ifNoCredentials: string = words.doctor.noCredentials,
): Promise<Finding> {
  const { env, paths, settings } = configuration;
  const provider = readProvider(env, paths.home);
  prepareDataFolder(paths);
  const cause = await verifyCredentials({ provider, env, cwd: paths.data, model: settings.TEAMLEAD_MODEL });
  if (cause === undefined) return passed(words.doctor.modelWorks);
  if (!provider.hasCredentials) return failed(ifNoCredentials);
  const unavailable = problemOf(cause, 'model-unavailable');
  if (unavailable?.trouble === 'outage') return failed(words.doctor.modelUnreachable);
  return failed(
    words.doctor.modelFails(knownSecrets(configuration, provider).mask(unavailable?.detail ?? cause.message)),
  );
}
