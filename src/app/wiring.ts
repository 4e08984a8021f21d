import { commands } from '../../commands/index.ts';
import type { Provider } from '../agents/claude/provider.ts';
import type { AgentDeps } from '../agents/deps.ts';
import { createMemberLogs } from '../agents/member/log.ts';
import type { DescribeError, Handlers, MemberLogs } from '../core/ports.ts';
import { createDiscord, type DiscordHandlers } from '../discord/connection/bot.ts';
import { createEngine, type Engine } from '../engine/engine.ts';
import { openStore } from '../engine/store/store.ts';
import { probeSandbox } from '../sandbox/probe.ts';
import type { Clock } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';
import type { Secrets } from '../system/secrets.ts';
import { createProjects } from '../workspace/projects.ts';
import { checkGit, isFailure } from './checks.ts';
import { serveControl } from './control/server.ts';
import { clearLeftovers, prepareDataFolder } from './data-folder.ts';
import { keepExpiring } from './expiry.ts';
import { type Lifetime, Misconfigured } from './lifetime.ts';
import type { Configuration } from './settings/load.ts';
import { wording } from './terminal.ts';

export interface AppDeps extends Configuration {
  token: string;
  botSecrets: string[];
  provider: Provider;
  secrets: Secrets;
  describeError: DescribeError;
  logger: Logger;
  clock: Clock;
  lifetime: Lifetime;
}

/** Builds the parts, joins them and connects. Never resolves, and rejects when the bot cannot go on. */
export async function runBot(deps: AppDeps): Promise<never> {
  const { settings, paths, env, token, secrets, describeError, logger, clock, lifetime } = deps;
  const git = checkGit(env);
  prepareDataFolder(paths);
  const store = await openStore(paths.database);
  lifetime.onStop(() => store.close());

  const logs = createMemberLogs({ paths, secrets, clock });
  const { client: engine, start, stop } = await createEngine({ store, clock, logger, logs, describeError });
  const projects = createProjects(deps);
  await Promise.all(Object.values(engine.state().teams).map((team) => projects.learnSecrets(team)));
  if (isFailure(await git)) throw new Misconfigured((await git).text);

  const { TEAMLEAD_TRANSCRIBE_URL: url, TEAMLEAD_TRANSCRIBE_KEY: key, TEAMLEAD_TRANSCRIBE_MODEL: model } = settings;
  const discord = createDiscord({
    token,
    apiUrl: settings.DISCORD_API_URL,
    allowed: { users: settings.TEAMLEAD_USERS, roles: settings.TEAMLEAD_ROLES },
    engine,
    projects,
    logs,
    lastHeard: () => undefined,
    commands,
    clock,
    logger,
    mask: secrets.mask,
    uploadsFolder: paths.uploads,
    transcription: url ? { url, key, model } : undefined,
  });
  lifetime.onStop(() => discord.close());
  lifetime.onStop(() => stop());

  await Promise.all([discord.connect(), startEngine(deps, { client: engine, start }, logs, discord.handlers)]);
  lifetime.onStop(await serveControl({ engine, projects, provider: deps.provider, paths, clock }, secrets));
  lifetime.onStop(keepExpiring({ ...deps, engine }));
  logger.info('ready');
  // Load the Agent SDK now: connecting has not waited for it, the first task will not, and a rebuild may delete its files.
  await Promise.all([import('../agents/member/run.ts'), import('../agents/claude/single-turn.ts')]);
  return discord.failed;
}

async function startEngine(
  { settings, paths, env, provider, secrets, botSecrets, describeError, logger, clock }: AppDeps,
  { client: engine, start }: Pick<Engine, 'client' | 'start'>,
  logs: MemberLogs,
  discordHandlers: DiscordHandlers,
): Promise<void> {
  // This bot holds the store's lock, so any process still running in a job's folder was left by a bot that died.
  const [sandbox, createHandlers] = await Promise.all([
    clearLeftovers(paths, logger).then(() => probeSandbox({ paths, env })),
    loadHandlers(),
  ]);
  if (!sandbox.works) logger.warn(wording.doctor.noSandbox(sandbox));
  if (!provider.hasCredentials) logger.warn(wording.doctor.noCredentials);

  const handlers = createHandlers({
    paths,
    secrets,
    botSecrets,
    describeError,
    env,
    provider,
    clock,
    logger,
    logs,
    engine,
    sandboxed: sandbox.works,
    model: settings.TEAMLEAD_MODEL,
    leadModel: settings.TEAMLEAD_LEAD_MODEL,
    inherit: settings.TEAMLEAD_INHERIT,
  });
  await start(
    { ...handlers, ...discordHandlers },
    {
      maxRunning: settings.TEAMLEAD_MAX_RUNNING,
      budgetUsd: settings.TEAMLEAD_BUDGET_USD,
      loosestMode: settings.TEAMLEAD_PERMISSIONS,
      sandbox: sandbox.works,
      credentials: provider.hasCredentials,
      quietHours: settings.TEAMLEAD_QUIET_HOURS,
    },
  );
}

/** Imported lazily, so that they load while the bot waits for Discord and do not delay its first request. */
async function loadHandlers(): Promise<(deps: Omit<AgentDeps, 'clones'>) => Omit<Handlers, keyof DiscordHandlers>> {
  const [
    { createWorkspaceHandlers },
    { createMemberHandlers },
    { SandboxPool },
    { createLeadHandlers },
    { createReviewHandlers },
    { createClones },
  ] = await Promise.all([
    import('../workspace/handlers.ts'),
    import('../agents/member/handlers.ts'),
    import('../agents/member/task-sandbox.ts'),
    import('../agents/lead/handlers.ts'),
    import('../agents/reviewer/handlers.ts'),
    import('../workspace/clones.ts'),
  ]);
  return (context) => {
    const deps = { ...context, clones: createClones(context) };
    const sandboxes = new SandboxPool(deps);
    return {
      ...createWorkspaceHandlers(deps, (task) => sandboxes.end(task)),
      ...createMemberHandlers(deps, sandboxes),
      ...createLeadHandlers(deps),
      ...createReviewHandlers(deps),
    };
  };
}
