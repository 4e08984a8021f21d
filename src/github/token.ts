import { execa } from 'execa';
import { type Environment, pick, searchPath } from '../system/environment.ts';
import type { Secrets } from '../system/secrets.ts';

/** What `gh` needs to find its settings and the keyring. */
const GH_VARIABLES = /^(GH_CONFIG_DIR|XDG_(CONFIG_HOME|RUNTIME_DIR)|DBUS_SESSION_BUS_ADDRESS|USER|LOGNAME)$/;
const GH_TIMEOUT_MS = 10_000;

export interface Token {
  get(): Promise<string | undefined>;
  /** Makes the next `get` ask `gh` again. */
  forget(): void;
}

export function createToken(host: string, deps: { env: Environment; home: string; secrets: Secrets }): Token {
  const { env, home, secrets } = deps;
  const configured = env.GH_TOKEN?.trim();
  if (configured) secrets.add(configured, 'GH_TOKEN');
  let login: Promise<string | undefined> | undefined;

  async function askGh(): Promise<string | undefined> {
    const { failed, stdout } = await execa('gh', ['auth', 'token', '--hostname', host], {
      env: { ...pick(env, GH_VARIABLES), PATH: searchPath(env), HOME: home },
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
      timeout: GH_TIMEOUT_MS,
    });
    const token = failed ? undefined : stdout.trim() || undefined;
    if (token) secrets.add(token, 'GH_TOKEN');
    else login = undefined; // The owner may sign in while the bot runs.
    return token;
  }

  return {
    async get() {
      if (configured) return configured;
      login ??= askGh();
      return login;
    },
    forget() {
      login = undefined;
    },
  };
}
