import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type Environment, pick, searchPath } from '../../system/environment.ts';
import { attempt } from '../../system/errors.ts';

/** How Claude Code reaches a model. The bot passes this on and never signs in itself. */
export interface Provider {
  env: Record<string, string>;
  secrets: string[];
  /** Those of the owner's settings that say how to reach it. */
  settings: Omit<z.infer<typeof ownerSettings>, 'env'>;
  hasCredentials: boolean;
  /** Where the owner's Claude Code keeps its settings. */
  configFolder: string;
}

const ALWAYS =
  /^(ANTHROPIC_\w+|CLAUDE_CODE_(USE_\w+|SKIP_\w+_AUTH|OAUTH_TOKEN|CLIENT_\w+|\w+_HELPER(_TTL_MS)?|MAX_OUTPUT_TOKENS|DISABLE_(NONESSENTIAL_TRAFFIC|EXPERIMENTAL_BETAS))|CLAUDE_CONFIG_DIR|API_TIMEOUT_MS|DISABLE_(TELEMETRY|ERROR_REPORTING|PROMPT_CACHING))$/;

const AWS = /^AWS_\w+$/;
const GOOGLE = /^(GOOGLE_\w+|GCLOUD_PROJECT|CLOUDSDK_\w+|CLOUD_ML_REGION|VERTEX_REGION_\w+)$/;

/** A cloud's own variables open much more than a model, so they are passed on only if that cloud is the provider. */
const CLOUDS = {
  CLAUDE_CODE_USE_BEDROCK: AWS,
  CLAUDE_CODE_USE_MANTLE: AWS,
  CLAUDE_CODE_USE_ANTHROPIC_AWS: AWS,
  CLAUDE_CODE_USE_VERTEX: GOOGLE,
  CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD: GOOGLE,
  CLAUDE_CODE_USE_FOUNDRY: /^AZURE_\w+$/,
};

const SECRET = /(KEY|KEY_ID|TOKEN|SECRET|PASSPHRASE|PASSWORD|HEADERS|TOKEN_BEDROCK)$/;

const helper = z.string().min(1).transform(fromHome).optional().catch(undefined);

const ownerSettings = z.object({
  env: z.record(z.string(), z.coerce.string()).catch({}),
  apiKeyHelper: helper,
  proxyAuthHelper: helper,
  awsAuthRefresh: helper,
  awsCredentialExport: helper,
  gcpAuthRefresh: helper,
  awsCredentialExportOnly: z.boolean().optional().catch(undefined),
  modelOverrides: z.record(z.string(), z.string()).optional().catch(undefined),
});

const ownerAccount = z.union([z.object({ oauthAccount: z.object({}) }), z.object({ primaryApiKey: z.string() })]);

export function readProvider(source: Record<string, string | undefined>, home: string): Provider {
  const configFolder = source.CLAUDE_CONFIG_DIR || join(home, '.claude');
  const { env: stored, ...settings } = readJson(join(configFolder, 'settings.json'), ownerSettings) ?? { env: {} };
  const candidates = [...Object.entries(stored), ...Object.entries(source)];
  const all = Object.fromEntries(candidates.filter((entry): entry is [string, string] => !!entry[1]));

  const clouds = Object.entries(CLOUDS).filter(([flag]) => /^(1|true)$/i.test(all[flag] ?? ''));
  const patterns = [ALWAYS, ...clouds.map(([, names]) => names)];
  const env = Object.fromEntries(Object.entries(all).filter(([name]) => patterns.some((names) => names.test(name))));
  const secretNames = Object.keys(env).filter((name) => SECRET.test(name));
  const isSignedIn = (): boolean =>
    existsSync(join(configFolder, '.credentials.json')) || !!readJson(stateFile(env, home), ownerAccount);
  return {
    env,
    secrets: secretNames.flatMap((name) => env[name] ?? []),
    settings,
    hasCredentials: secretNames.length > 0 || clouds.length > 0 || !!settings.apiKeyHelper || isSignedIn(),
    configFolder,
  };
}

/** The file in which Claude Code keeps the owner's account and MCP servers. */
export function stateFile(env: Provider['env'], home: string): string {
  return join(env.CLAUDE_CONFIG_DIR ?? home, '.claude.json');
}

/** These files are Claude Code's, so one that is missing or broken is for it to complain of. */
export function readJson<T>(path: string, schema: z.ZodType<T>): T | undefined {
  return attempt(() => schema.parse(JSON.parse(new TextDecoder().decode(readFileSync(path)))));
}

/** Where Claude Code keeps the conversations held in `cwd`. */
export function transcriptFolder({ configFolder }: Provider, cwd: string): string {
  return join(configFolder, 'projects', cwd.replace(/[^a-z\d]/gi, '-'));
}

const PASSED_ON =
  /^(HOME|USER|LOGNAME|TZ|TMPDIR|LANG|LC_[A-Z]+|SSH_AUTH_SOCK|(https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|REQUESTS_CA_BUNDLE)$/i;

/** What Claude Code and the owner's MCP servers get of the bot's environment. */
export function programEnvironment(env: Environment): Environment {
  return { ...pick(env, PASSED_ON), PATH: searchPath(env) };
}

/** A shell line for a program of the owner's. In the workspace, a relative path or `npx` would find a member's code. */
export function fromHome(command: string): string {
  return `unset GIT_DIR; cd || exit; ${command}`;
}
