import type { Logger } from 'pino';
import type { Dispatcher } from 'undici';
import { commands } from '../../commands/index.ts';
import type { Crew } from '../claude/crew.ts';
import type { Provider } from '../claude/provider.ts';
import { createDiscord } from '../discord/bot.ts';
import { createEngine } from '../engine/engine.ts';
import { createMemberLogs } from '../members/log.ts';
import { endStrays } from '../sandbox/guard.ts';
import { probeSandbox } from '../sandbox/probe.ts';
import type { Secrets } from '../sandbox/secrets.ts';
import { openStore } from '../store/store.ts';
import type { Handlers } from '../team/jobs.ts';
import type { Clock } from '../team/ports.ts';
import { createProjects } from '../workspace/projects.ts';
import { prepareDataFolder } from './data-folder.ts';
import type { Lifetime } from './lifetime.ts';
import type { Configuration } from './settings/load.ts';

export interface Surroundings extends Configuration {
  token: string;
  provider: Provider;
  secrets: Secrets;
  logger: Logger;
  clock: Clock;
  lifetime: Lifetime;
  dispatcher: Dispatcher | undefined;
}

/** Builds the parts, joins them and connects. It settles only by throwing why the bot cannot go on. */
export async function runBot(surroundings: Surroundings): Promise<never> {
  const { settings, places, env, token, provider, secrets, logger, clock, lifetime, dispatcher } = surroundings;
  const probing = probeSandbox(env);
  prepareDataFolder(places.data);
  const store = await openStore(places.database);
  lifetime.onStop(() => store.close());

  const logs = createMemberLogs({ places, secrets, clock });
  const engine = await createEngine({ store, clock, logger, logs });
  const { ledger } = engine;
  const projects = createProjects({ places, secrets, env });
  await Promise.all(Object.values(ledger.state().teams).map((team) => projects.learnSecrets(team)));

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
    dispatcher,
  });
  lifetime.onStop(() => discord.close());
  lifetime.onStop(() => engine.stop());

  async function startEngine(): Promise<void> {
    // Holding the store's lock proves that whatever still runs at the desks belongs to no living bot.
    const [sandbox] = await Promise.all([probing, endStrays(places)]);
    const workers = await loadWorkers({
      ...{ places, secrets, env, provider, clock, logger, logs, ledger },
      sandboxed: sandbox.works,
      model: settings.TEAMLEAD_MODEL,
      leadModel: settings.TEAMLEAD_LEAD_MODEL,
      inherit: settings.TEAMLEAD_INHERIT,
    });
    await engine.start(
      { ...workers, ...discord.handlers },
      {
        maxRunning: settings.TEAMLEAD_MAX_RUNNING,
        budgetUsd: settings.TEAMLEAD_BUDGET_USD,
        loosestMode: settings.TEAMLEAD_PERMISSIONS,
        sandbox: sandbox.works,
        credentials: provider.hasCredentials,
      },
    );
  }

  await Promise.all([discord.connect(), startEngine()]);
  logger.info('ready');
  throw await discord.failed;
}

/** Loaded while Discord is being waited for. */
async function loadWorkers(crew: Crew): Promise<Omit<Handlers, 'post'>> {
  const [{ createWorkspaceHandlers }, { createMemberHandlers }, { createLeadHandlers }] = await Promise.all([
    import('../workspace/handlers.ts'),
    import('../members/handlers.ts'),
    import('../lead/handlers.ts'),
  ]);
  return { ...createWorkspaceHandlers(crew), ...createMemberHandlers(crew), ...createLeadHandlers(crew) };
}
