import type { Logger } from 'pino';
import { commands } from '../../commands/index.ts';
import type { Crew } from '../claude/crew.ts';
import type { Provider } from '../claude/provider.ts';
import { createDiscord } from '../discord/bot.ts';
import { ConnectionFailure } from '../discord/connection-failure.ts';
import { createEngine, type Engine } from '../engine/engine.ts';
import { createMemberLogs } from '../members/log.ts';
import { probeSandbox } from '../sandbox/probe.ts';
import type { Secrets } from '../sandbox/secrets.ts';
import { openStore } from '../store/store.ts';
import type { DiscordHandlers, Handlers } from '../team/jobs.ts';
import type { Clock, MemberLogs } from '../team/ports.ts';
import { createProjects } from '../workspace/projects.ts';
import { serveControl } from './control/server.ts';
import { prepareDataFolder } from './data-folder.ts';
import { isFailure } from './doctor/finding.ts';
import { checkGit } from './doctor/machine.ts';
import { Misconfigured, messageOf } from './failure.ts';
import { clearLeftovers } from './leftovers.ts';
import type { Lifetime } from './lifetime.ts';
import { keepPruningTranscripts } from './old-transcripts.ts';
import type { Configuration } from './settings/load.ts';
import { words } from './words.ts';

export interface Surroundings extends Configuration {
  token: string;
  provider: Provider;
  secrets: Secrets;
  logger: Logger;
  clock: Clock;
  lifetime: Lifetime;
}

/** Builds the parts, joins them and connects. It settles only by throwing why the bot cannot go on. */
export async function runBot(surroundings: Surroundings): Promise<never> {
  const { settings, places, env, token, secrets, logger, clock, lifetime } = surroundings;
  const git = checkGit(env);
  prepareDataFolder(places);
  const store = await openStore(places.database);
  lifetime.onStop(() => store.close());

  const logs = createMemberLogs({ places, secrets, clock });
  const engine = await createEngine({ store, clock, logger, logs });
  const { ledger } = engine;
  const projects = createProjects({ places, secrets, env });
  await Promise.all(Object.values(ledger.state().teams).map((team) => projects.learnSecrets(team)));
  if (isFailure(await git)) throw new Misconfigured((await git).text);

  const discord = createDiscord({
    token,
    apiUrl: settings.DISCORD_API_URL,
    allowed: { users: settings.TEAMLEAD_USERS, roles: settings.TEAMLEAD_ROLES },
    ledger,
    projects,
    logs,
    commands,
    clock,
    logger,
    mask: secrets.mask,
    uploadsFolder: places.uploads,
  });
  lifetime.onStop(() => discord.close());
  lifetime.onStop(() => engine.stop());

  await Promise.all([discord.connect().catch(explain), startEngine(surroundings, engine, logs, discord.handlers)]);
  lifetime.onStop(await serveControl({ ledger, places, clock }, secrets));
  lifetime.onStop(keepPruningTranscripts({ ...surroundings, ledger }));
  logger.info('ready');
  // These bring in the Agent SDK. Neither connecting nor the first task waits for them, and a rebuild cannot take them away.
  await Promise.all([import('../members/run.ts'), import('../claude/single-turn.ts')]);
  return discord.failed.catch(explain);
}

async function startEngine(
  { settings, places, env, provider, secrets, logger, clock }: Surroundings,
  { ledger, start }: Engine,
  logs: MemberLogs,
  posting: DiscordHandlers,
): Promise<void> {
  // Holding the store's lock proves that whatever still runs at the desks belongs to no living bot.
  const [sandbox, createWorkers] = await Promise.all([
    probeSandbox(env),
    loadWorkers(),
    clearLeftovers(places, logger),
  ]);
  if (!sandbox.works) logger.warn(words.doctor.noSandbox(sandbox));
  if (!provider.hasCredentials) logger.warn(words.doctor.noCredentials);

  const workers = createWorkers({
    places,
    secrets,
    env,
    provider,
    clock,
    logger,
    logs,
    ledger,
    sandboxed: sandbox.works,
    model: settings.TEAMLEAD_MODEL,
    leadModel: settings.TEAMLEAD_LEAD_MODEL,
    inherit: settings.TEAMLEAD_INHERIT,
  });
  await start(
    { ...workers, ...posting },
    {
      maxRunning: settings.TEAMLEAD_MAX_RUNNING,
      budgetUsd: settings.TEAMLEAD_BUDGET_USD,
      loosestMode: settings.TEAMLEAD_PERMISSIONS,
      sandbox: sandbox.works,
      credentials: provider.hasCredentials,
    },
  );
}

/** These load while Discord is being waited for, not before it is asked. */
async function loadWorkers(): Promise<(crew: Crew) => Omit<Handlers, keyof DiscordHandlers>> {
  const [{ createWorkspaceHandlers }, { createMemberHandlers }, { createLeadHandlers }] = await Promise.all([
    import('../workspace/handlers.ts'),
    import('../members/handlers.ts'),
    import('../lead/handlers.ts'),
  ]);
  return (crew) => ({ ...createWorkspaceHandlers(crew), ...createMemberHandlers(crew), ...createLeadHandlers(crew) });
}

/** Trying a rejected token again is of no use, so it counts as a wrong setting. */
function explain(error: unknown): never {
  const isToken = error instanceof ConnectionFailure && error.kind === 'token';
  throw isToken ? new Misconfigured(messageOf(error)) : error;
}
