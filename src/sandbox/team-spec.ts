import type { Machine } from './environment.ts';
import { type SandboxSpec, type SpecRequest, sandboxSpecOf } from './spec.ts';

export interface SandboxDeps extends Machine {
  /** The bot's token and the model's credentials. No setting opens a variable that holds one. */
  botSecrets: string[];
}

interface Variable {
  name: string;
  value?: string | undefined;
}

interface Team {
  id: string;
  project?: { path: string } | undefined;
  env: Variable[];
}

const BOT_VARIABLE = /^(DISCORD_TOKEN$|ANTHROPIC_|CLAUDE_)/i;

/** The sandbox for one of a team's jobs: on the team's repository, with the variables that the owner opened. */
export function teamSandboxSpec(
  deps: SandboxDeps,
  team: Team,
  request: Omit<SpecRequest, 'repository' | 'env'>,
): SandboxSpec {
  const repository = team.project?.path ?? deps.paths.ownRepository(team.id);
  // Checked on every use, since the bot's environment may have changed since the setting was made.
  const opened = team.env.filter((variable) => !whyWithheld(deps, variable));
  const env = Object.fromEntries(opened.map(({ name, value }) => [name, value ?? deps.env[name] ?? '']));
  return sandboxSpecOf(deps, { ...request, repository, env });
}

/** Why a variable cannot be given to commands, if it cannot. */
export function whyWithheld(
  { env, botSecrets }: SandboxDeps,
  { name, value }: Variable,
): 'unset' | 'closed' | undefined {
  if (value === undefined && BOT_VARIABLE.test(name)) return 'closed';
  const given = value ?? env[name];
  if (given === undefined) return 'unset';
  return botSecrets.some((secret) => given.includes(secret)) ? 'closed' : undefined;
}
