import { DELAYS } from '../../core/limits.ts';
import { pick, searchPath } from '../../system/environment.ts';
import type { Provider } from './provider.ts';
import { runSingleTurn } from './single-turn.ts';

interface Trial {
  provider: Provider;
  env: Record<string, string | undefined>;
  cwd: string;
  model?: string;
}

/** Makes the smallest possible call through Claude Code. Gives the cause if it fails. */
export async function verifyCredentials({ provider, env, cwd, model = 'haiku' }: Trial): Promise<Error | undefined> {
  const reach = pick(env, /^(HOME|USER|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|(https?|no)_proxy)$/i) as Record<
    string,
    string
  >;
  const system = { replace: 'Answer in one word.' };
  const conversation = { cwd, provider, model, system, thinking: false, env: { ...reach, PATH: searchPath(env) } };
  return runSingleTurn({ conversation, prompt: 'Ready?', signal: AbortSignal.timeout(DELAYS.leadCall) }).then(
    () => undefined,
    (error: Error) => error,
  );
}
