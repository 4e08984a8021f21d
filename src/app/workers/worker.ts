import { problemOf } from '../../core/errors.ts';
import { openStore } from '../../engine/store/store.ts';
import { Worker } from '../../workers/worker/worker.ts';
import { createProjects } from '../../workspace/projects.ts';
import { createRemoteRunner } from '../../workspace/transfer/runner.ts';
import { checkGit, checkSandbox, isFailure } from '../checks.ts';
import { clearLeftovers, prepareDataFolder } from '../data-folder.ts';
import type { AppDeps } from '../deps.ts';
import { keepExpiring } from '../expiry.ts';
import { Misconfigured } from '../lifetime.ts';
import { createTaskHandlers } from '../task-handlers.ts';
import { wording } from '../terminal.ts';
import { prepareForQueue } from './identity.ts';

/** Builds a worker's parts, joins them and connects. Never resolves, and rejects when the worker cannot go on. */
export async function runWorker(deps: AppDeps, name: string): Promise<never> {
  const { settings, paths, env, provider, secrets, describeError, logger, clock, lifetime } = deps;
  prepareDataFolder(paths);
  // A worker stores nothing. It holds an empty store for its lock, which the system frees after a kill.
  const lock = await openStore(paths.database).catch((error: unknown) => {
    throw problemOf(error, 'store-in-use') ? new Misconfigured(wording.workers.folderInUse(paths.data)) : error;
  });
  lifetime.onStop(() => lock.close());
  await clearLeftovers(paths, logger);
  const failure = (await Promise.all([checkGit(env), checkSandbox(deps, 'worker')])).find(isFailure);
  if (failure) throw new Misconfigured(failure.text);
  if (!provider.hasCredentials) logger.warn(wording.workers.noCredentials);

  const worker = new Worker({
    url: String(settings.TEAMLEAD_QUEUE_URL),
    self: prepareForQueue(paths, name),
    slots: settings.TEAMLEAD_MAX_RUNNING,
    parcels: paths.parcels,
    mask: secrets.mask,
    describeError,
    clock,
    logger,
  });
  lifetime.onStop(() => worker[Symbol.asyncDispose]());
  const { handlers } = createTaskHandlers(deps, {
    sandboxed: true,
    logs: worker.logs,
    record: (task, event) => worker.record(task, event),
    board: (team) => worker.board(team),
  });
  const runJob = createRemoteRunner(deps, handlers);
  const projects = createProjects(deps);
  // Loaded now, since a rebuild may delete its files.
  await Promise.all([import('../../agents/member/run.ts'), import('../../agents/claude/single-turn.ts')]);
  await worker.open(async (context, ask) => {
    const job = context.current();
    // The values of the team's `env` names are this machine's, so only this machine can mask them.
    if ('team' in job && job.team) await projects.learnSecrets({ ...job.team, project: undefined });
    await runJob(context, ask);
  });
  lifetime.onStop(keepExpiring({ ...deps, endOfTask: (id) => worker.endOf(id), liveRecords: () => ({}) }));
  logger.info({ worker: name }, 'ready');
  return worker.failed;
}
