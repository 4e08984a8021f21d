import { commands } from '../../commands/index.ts';
import { createMemberLogs } from '../agents/member/log.ts';
import type { LastHeard } from '../core/machines/record.ts';
import type { MemberLogs } from '../core/ports.ts';
import { endOf } from '../core/tasks/queries.ts';
import { boardText } from '../core/teams/board-text.ts';
import { createDiscord, type DiscordHandlers } from '../discord/connection/bot.ts';
import { createEngine, type Engine } from '../engine/engine.ts';
import { openStore } from '../engine/store/store.ts';
import { createGitHubHandlers } from '../github/handlers.ts';
import { withLinks } from '../github/links.ts';
import { probeSandbox } from '../sandbox/probe.ts';
import { createProjects } from '../workspace/projects.ts';
import { checkGit, isFailure } from './checks.ts';
import { serveControl } from './control/server.ts';
import { clearLeftovers, prepareDataFolder } from './data-folder.ts';
import type { AppDeps } from './deps.ts';
import { keepExpiring } from './expiry.ts';
import { pullRequestDepsOf } from './github.ts';
import { Misconfigured } from './lifetime.ts';
import { watchMergesByHand } from './merges-by-hand.ts';
import { wording } from './terminal.ts';
import type { Workers } from './workers/takes-workers.ts';

/** For the jobs that talk to Discord and GitHub. */
type ServiceHandlers = DiscordHandlers & ReturnType<typeof createGitHubHandlers>;

/** Builds the parts, joins them and connects. Never resolves, and rejects when the bot cannot go on. */
export async function runBot(deps: AppDeps, token: string): Promise<never> {
  const { settings, paths, env, secrets, describeError, logger, clock, lifetime } = deps;
  const git = checkGit(env);
  prepareDataFolder(paths);
  const store = await openStore(paths.database);
  lifetime.onStop(() => store.close());

  const logs = createMemberLogs({ paths, secrets, clock });
  const { client: engine, start, stop } = await createEngine({ store, clock, logger, logs, describeError });
  // Imported only if there is a queue, so that one machine pays nothing for BullMQ.
  const workers = settings.TEAMLEAD_QUEUE_URL
    ? await (await import('./workers/takes-workers.ts')).takeWorkers(deps, engine, logs)
    : undefined;
  const lastHeard: LastHeard = (machine) => workers?.hub.lastHeard(machine);
  const projects = workers?.projects ?? createProjects(deps);
  await Promise.all(Object.values(engine.state().teams).map((team) => projects.learnSecrets(team)));
  if (isFailure(await git)) throw new Misconfigured((await git).text);

  const { TEAMLEAD_TRANSCRIBE_URL: url, TEAMLEAD_TRANSCRIBE_KEY: key, TEAMLEAD_TRANSCRIBE_MODEL: model } = settings;
  const github = pullRequestDepsOf(deps);
  const forUsers = withLinks(engine, github);
  const discord = createDiscord({
    token,
    apiUrl: settings.DISCORD_API_URL,
    allowed: { users: settings.TEAMLEAD_USERS, roles: settings.TEAMLEAD_ROLES },
    engine: forUsers,
    projects,
    logs,
    lastHeard,
    commands,
    clock,
    logger,
    mask: secrets.mask,
    uploadsFolder: paths.uploads,
    transcription: url ? { url, key, model } : undefined,
  });
  lifetime.onStop(() => discord.close());
  lifetime.onStop(() => stop());

  const services = { ...discord.handlers, ...createGitHubHandlers(github) };
  await Promise.all([discord.connect(), startEngine(deps, { client: engine, start }, logs, services, workers)]);
  lifetime.onStop(
    await serveControl({ engine: forUsers, projects, provider: deps.provider, paths, clock, lastHeard }, secrets),
  );
  const endOfTask = (id: string): Promise<number | undefined> =>
    engine.find('tasks', id).then((task) => task && endOf(task));
  lifetime.onStop(keepExpiring({ ...deps, endOfTask, liveRecords: engine.state }));
  lifetime.onStop(watchMergesByHand(engine, projects, deps));
  logger.info('ready');
  // Load the Agent SDK now: connecting has not waited for it, the first task will not, and a rebuild may delete its files.
  await Promise.all([import('../agents/member/run.ts'), import('../agents/claude/single-turn.ts')]);
  return Promise.race([discord.failed, ...(workers ? [workers.hub.failed] : [])]);
}

async function startEngine(
  deps: AppDeps,
  { client: engine, start }: Pick<Engine, 'client' | 'start'>,
  logs: MemberLogs,
  serviceHandlers: ServiceHandlers,
  workers: Workers | undefined,
): Promise<void> {
  const { settings, paths, env, provider, logger } = deps;
  // This bot holds the store's lock, so any process still running in a job's folder was left by a bot that died.
  // The handlers load while the bot waits for Discord, so that they do not delay its first request.
  const [sandbox, { createTaskHandlers }, { createLeadHandlers }] = await Promise.all([
    clearLeftovers(paths, logger).then(() => probeSandbox({ paths, env })),
    import('./task-handlers.ts'),
    import('../agents/lead/handlers.ts'),
  ]);
  if (!sandbox.works) logger.warn(wording.doctor.noSandbox(sandbox));
  if (!provider.hasCredentials) logger.warn(wording.doctor.noCredentials);

  const { handlers: taskHandlers, agents } = createTaskHandlers(deps, {
    sandboxed: sandbox.works,
    logs,
    record: (_task, event) => engine.submit(event),
    board: async (team) => boardText(engine.state(), team),
  });
  const handlers = { ...taskHandlers, ...createLeadHandlers({ ...agents, engine }), ...serviceHandlers };
  await start(workers?.route(handlers) ?? handlers, {
    maxRunning: settings.TEAMLEAD_MAX_RUNNING,
    budgetUsd: settings.TEAMLEAD_BUDGET_USD,
    loosestMode: settings.TEAMLEAD_PERMISSIONS,
    sandbox: sandbox.works,
    credentials: provider.hasCredentials,
    machineName: workers?.machineName,
    quietHours: settings.TEAMLEAD_QUIET_HOURS,
  });
}
