import { unescape as percentDecode } from 'node:querystring';
import type { Provider } from '../agents/claude/provider.ts';
import { createSecrets, type Secrets } from '../system/secrets.ts';
import type { Configuration } from './settings/load.ts';

/** Masks the bot's token, the model's credentials and the password of any proxy. */
export function knownSecrets({ settings, env }: Configuration, provider: Provider): Secrets {
  const proxyPasswords = Object.entries(env)
    .filter(([name, url]) => /_proxy$/i.test(name) && URL.canParse(url))
    .map(([, url]) => new URL(url).password)
    .flatMap((password) => [password, percentDecode(password)]);
  const secrets = createSecrets();
  for (const value of [settings.DISCORD_TOKEN ?? '', ...provider.secrets, ...proxyPasswords]) secrets.add(value);
  return secrets;
}
