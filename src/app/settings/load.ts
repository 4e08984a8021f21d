import { homedir } from 'node:os';
import { unescape as percentDecode } from 'node:querystring';
import type { Provider } from '../../agents/claude/provider.ts';
import { movedPrivateFiles } from '../../sandbox/private-files.ts';
import { registryLogins } from '../../sandbox/registry-logins.ts';
import { createPaths, createWorkerPaths, type Paths } from '../../system/paths.ts';
import { createSecrets, type Secrets } from '../../system/secrets.ts';
import { Misconfigured } from '../lifetime.ts';
import { invocation, wording } from '../terminal.ts';
import { ENV_FILE, readEnvFile } from './env-file.ts';
import { isSettingName, type SettingName, type Settings, usableSettings } from './schema.ts';

type Variables = Record<string, string>;

/** These may hold a password, so an error does not repeat them. */
const PRIVATE: SettingName[] = [
  'DISCORD_TOKEN',
  'GH_TOKEN',
  'HTTPS_PROXY',
  'TEAMLEAD_TRANSCRIBE_URL',
  'TEAMLEAD_TRANSCRIBE_KEY',
  'TEAMLEAD_QUEUE_URL',
];

export interface Configuration {
  settings: Settings;
  paths: Paths;
  /** The environment merged with `.env`, without the bot's token, the key for transcription and the queue's URL. */
  env: Variables;
  /** One for each name in `.env` that looks like a setting but is not one. */
  warnings: string[];
}

/** The environment and `.env`, where the environment wins. A variable that is empty counts as not set. */
export function readVariables(): Variables {
  return { ...normalize(readEnvFile()), ...normalize(process.env) };
}

/** Throws `Misconfigured`, naming every setting that is wrong. */
export function loadConfiguration(variables: Variables = readVariables()): Configuration {
  const parsed = usableSettings.safeParse(variables);
  if (!parsed.success) {
    const names = new Set(parsed.error.issues.map(({ path }) => path[0] as SettingName));
    const problems = [...names].map((name) => describeInvalid(name, variables[name]));
    throw new Misconfigured([...problems, wording.settings.whereToFix(ENV_FILE)].join('\n'));
  }
  const settings = parsed.data;
  const { DISCORD_TOKEN: _token, TEAMLEAD_TRANSCRIBE_KEY: _key, TEAMLEAD_QUEUE_URL: _queue, ...env } = variables;
  const roots = { data: settings.TEAMLEAD_DATA, projects: settings.TEAMLEAD_PROJECTS };
  return {
    settings,
    paths: createPaths({ ...roots, envFile: ENV_FILE, home: homedir(), secrets: movedPrivateFiles(env) }),
    env: { ...env, ...proxyVariables(settings) },
    warnings: Object.keys(readEnvFile())
      .filter((name) => /^(TEAMLEAD|DISCORD)_/i.test(name) && !isSettingName(name.toUpperCase()))
      .map(wording.settings.unknown),
  };
}

/** A worker may share a machine and its `.env` with the bot. It leaves the token alone, and keeps to its own folder. */
export function loadWorkerConfiguration(): Configuration {
  const { DISCORD_TOKEN: _token, TEAMLEAD_PROJECTS: _projects, ...variables } = readVariables();
  const { paths: shared, ...configuration } = loadConfiguration(variables);
  const { TEAMLEAD_QUEUE_URL, TEAMLEAD_MAX_RUNNING } = configuration.settings;
  if (!TEAMLEAD_QUEUE_URL) throw new Misconfigured(wording.workers.noQueue(ENV_FILE));
  if (TEAMLEAD_MAX_RUNNING === 0) throw new Misconfigured(wording.workers.noSlots);
  return { ...configuration, paths: createWorkerPaths(shared) };
}

/** Whether the settings can be for nothing but a worker. */
export function isWorkerOnly(): boolean {
  const { TEAMLEAD_QUEUE_URL, DISCORD_TOKEN } = readVariables();
  return Boolean(TEAMLEAD_QUEUE_URL && !DISCORD_TOKEN);
}

export function requireToken({ DISCORD_TOKEN }: Settings): string {
  if (!DISCORD_TOKEN) throw new Misconfigured(wording.settings.noToken(ENV_FILE, invocation()));
  return DISCORD_TOKEN;
}

export function describeInvalid(name: SettingName, value: string | undefined): string {
  return wording.settings.invalid(name, PRIVATE.includes(name) ? undefined : value, wording.settings.expected[name]);
}

/** In both letter cases, since programs disagree on which one to read. */
function proxyVariables({ HTTPS_PROXY, NO_PROXY }: Settings): Variables {
  return {
    ...(HTTPS_PROXY && { HTTPS_PROXY, https_proxy: HTTPS_PROXY }),
    ...(NO_PROXY && { NO_PROXY, no_proxy: NO_PROXY }),
  };
}

function normalize(variables: NodeJS.ProcessEnv): Variables {
  return Object.fromEntries(
    Object.entries(variables)
      .map(([name, value = '']) => [isSettingName(name.toUpperCase()) ? name.toUpperCase() : name, value.trim()])
      .filter(([, value]) => value !== ''),
  );
}

/** The bot's own credentials, which no member may be given. */
export function botSecrets(settings: Settings, provider: Provider): string[] {
  const { DISCORD_TOKEN, GH_TOKEN, TEAMLEAD_TRANSCRIBE_KEY, TEAMLEAD_QUEUE_URL: queue } = settings;
  const password = queue && new URL(queue).password;
  const ofQueue = password ? [password, percentDecode(password)] : [];
  return [DISCORD_TOKEN, GH_TOKEN, TEAMLEAD_TRANSCRIBE_KEY, ...ofQueue, ...provider.secrets].filter(
    (secret) => secret !== undefined,
  );
}

/** Masks the bot's own credentials, the owner's registry logins, and the password in the URL of a proxy or a service. */
export function knownSecrets({ settings, env, paths }: Configuration, provider: Provider): Secrets {
  const passwords = Object.entries(env)
    .filter(([name, url]) => /_proxy$|^TEAMLEAD_TRANSCRIBE_URL$/i.test(name) && URL.canParse(url))
    .map(([, url]) => new URL(url).password)
    .flatMap((password) => [password, percentDecode(password)]);
  const secrets = createSecrets();
  const logins = registryLogins(paths.home, env).flatMap((login) => login.secrets);
  for (const value of [...botSecrets(settings, provider), ...logins, ...passwords]) secrets.add(value);
  return secrets;
}
