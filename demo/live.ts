import { readProvider } from '../src/agents/claude/provider.ts';

export const LIVE_BUDGET_USD = 5;

/**
 * What to lay over the rig's environment so that the visitor's own model answers, or nothing if they have no key.
 * A login is not enough: it lives in their home folder, and the demo runs in a scratch one.
 */
export function liveEnvironment(source: NodeJS.ProcessEnv, home: string): NodeJS.ProcessEnv | undefined {
  const { env, secrets } = readProvider(source, home);
  if (secrets.length === 0) return undefined;
  const noProxy = source.NO_PROXY ?? source.no_proxy;
  return {
    ANTHROPIC_API_KEY: undefined,
    ANTHROPIC_BASE_URL: undefined,
    ...env,
    CLAUDE_CONFIG_DIR: undefined,
    NODE_EXTRA_CA_CERTS: source.NODE_EXTRA_CA_CERTS,
    HTTPS_PROXY: source.HTTPS_PROXY ?? source.https_proxy,
    // The Discord stand-in is on loopback, out of a proxy's reach.
    NO_PROXY: noProxy ? `127.0.0.1,${noProxy}` : '127.0.0.1',
    TEAMLEAD_BUDGET_USD: String(LIVE_BUDGET_USD),
  };
}
