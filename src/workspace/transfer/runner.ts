import { problemOf } from '../../core/errors.ts';
import type { Event, Receipt } from '../../core/events.ts';
import { DAY, SECOND } from '../../core/limits.ts';
import type { RunRemoteJob } from '../../core/machines/ports.ts';
import type { Handlers, JobContext, JobOf } from '../../core/ports.ts';
import type { Job } from '../../core/subjects.ts';
import { type Clock, sleep, systemClock } from '../../system/clock.ts';
import type { Logger } from '../../system/logger.ts';
import { readRecord } from '../clone-record.ts';
import { removeFolder } from '../files.ts';
import { createProjects } from '../projects.ts';
import type { WorkspaceContext } from '../repository.ts';
import { asRemoteJob, type Description } from './protocol.ts';
import { inTurn } from './turns.ts';
import { createBotClient } from './worker/bot-client.ts';
import { Checkpoints } from './worker/checkpoints.ts';
import { followJob } from './worker/local-job.ts';
import { type FullDescription, mirrorOf, readDescription } from './worker/mirror.ts';
import { connectOwner } from './worker/remote-owner.ts';
import { submitWithFiles } from './worker/send-files.ts';
import { sweep } from './worker/sweep.ts';
import { updateMirror, type Visit } from './worker/update-mirror.ts';

type Handler = (job: Job, context: JobContext) => Promise<void>;
type RunnerContext = WorkspaceContext & { clock?: Clock | undefined; logger?: Pick<Logger, 'warn'> | undefined };

const CHECKPOINT_EVERY = 30 * SECOND;

export function createRemoteRunner(context: RunnerContext, handlers: Partial<Handlers>): RunRemoteJob {
  const { clock = systemClock, logger } = context;
  let sweptAt = -Infinity;

  return async (jobContext, ask) => {
    const job = asRemoteJob(jobContext.current());
    const handler = handlers[job.kind] as Handler | undefined;
    if (!handler) throw new Error(`This worker cannot run a ${job.kind} job.`);
    const mirror = mirrorOf(context, job);
    const visit = { ...context, job, mirror, bot: createBotClient(ask, jobContext.signal) };
    // These only run commands in a clone, and may do so beside a run.
    if (job.kind === 'poll' || job.kind === 'execute' || job.kind === 'keep-sandbox')
      return handle(visit, jobContext, handler, readDescription(mirror.root));

    await inTurn(mirror.root, async () => {
      const description = await descriptionFor(visit);
      const whole = job.kind === 'run' ? withCheckpoints(context, handler) : handler;
      using _owner = description && connectOwner(visit, description);
      await handle(visit, jobContext, whole, description);
      // A clone that could not be saved still borrows from it.
      if (job.kind === 'release' && !readRecord(context.paths.job(job.task.id))) await removeFolder(mirror.root);
    });
    if (job.kind !== 'release' || clock.now() - sweptAt < DAY) return;
    sweptAt = clock.now();
    await sweep(context, sweptAt).catch((err) => logger?.warn({ err }, 'left old files in place'));
  };
}

/** Brings the mirror up to date, if the job needs that. */
async function descriptionFor(visit: Visit): Promise<FullDescription | undefined> {
  const { job, mirror } = visit;
  if (job.kind === 'run' || (job.kind === 'release' && !job.task.hasRun)) return readDescription(mirror.root);
  return updateMirror(visit).catch((error: unknown) => {
    // A release still has to end, and to say where the clone is.
    if (job.kind === 'release' && problemOf(error, 'project-gone')) return readDescription(mirror.root);
    throw error;
  });
}

async function handle(
  visit: Visit,
  jobContext: JobContext,
  handler: Handler,
  description: Description | undefined,
): Promise<void> {
  const failure = new AbortController();
  const signal = AbortSignal.any([jobContext.signal, failure.signal]);
  const { current, onChange } = await followJob(visit, jobContext, description, (error) => failure.abort(error));
  await createProjects(visit).learnSecrets(asRemoteJob(current()).team);
  const submit = (event: Event): Promise<Receipt> => submitWithFiles(visit, jobContext.submit, event);
  await handler(current(), { signal, submit, current, onChange });
  failure.signal.throwIfAborted();
}

/** A checkpoint that fails must not stop the member. The next one has its work too. */
function withCheckpoints({ clock = systemClock, logger, ...context }: RunnerContext, handler: Handler): Handler {
  return async (job, jobContext) => {
    const current = (): JobOf<'run'> => jobContext.current() as JobOf<'run'>;
    const ended = new AbortController();
    const signal = AbortSignal.any([jobContext.signal, ended.signal]);
    await using checkpoints = new Checkpoints(context, current().task.id);
    let latest = Promise.resolve();

    function take(): Promise<void> {
      latest = latest
        .then(() => (signal.aborted ? undefined : checkpoints.take(current(), signal)))
        .catch((err) => void (signal.aborted || logger?.warn({ err, job: job.id }, 'could not save a checkpoint')));
      return latest;
    }
    async function repeat(): Promise<void> {
      // The user's uncommitted changes are put only in a task's first clone.
      if (current().task.git.wip) await take();
      while (!signal.aborted) await sleep(clock, CHECKPOINT_EVERY, signal).then(take);
    }
    async function submit(event: Event): Promise<Receipt> {
      if (endsUnchecked(event)) await take();
      return jobContext.submit(event);
    }

    const repeating = repeat();
    try {
      await handler(job, { ...jobContext, submit });
    } finally {
      ended.abort();
      await repeating;
    }
  };
}

/** After one of these the run ends at once, and hours may pass before the work is saved. */
function endsUnchecked(event: Event): boolean {
  if (event.type === 'reported') return event.status === 'blocked' || event.status === 'failed';
  return event.type === 'wait-started' || event.type === 'stopped' || event.type === 'model-failed';
}
