import type { Event } from '../../core/events.ts';
import type { RunRemoteJob } from '../../core/machines/ports.ts';
import type { Handlers, JobContext } from '../../core/ports.ts';
import type { Job } from '../../core/subjects.ts';
import { readRecord } from '../clone-record.ts';
import { removeFolder } from '../files.ts';
import { createProjects } from '../projects.ts';
import type { WorkspaceContext } from '../repository.ts';
import { asRemoteJob, type Description, type RemoteJob } from './protocol.ts';
import { createBotClient } from './worker/bot-client.ts';
import { followJob } from './worker/local-job.ts';
import { mirrorOf, readDescription } from './worker/mirror.ts';
import { withOwner } from './worker/remote-owner.ts';
import { sendFiles } from './worker/send-files.ts';
import { inTurn } from './worker/turns.ts';
import { updateMirror, type Visit } from './worker/update-mirror.ts';

type Handler = (job: Job, context: JobContext) => Promise<void>;

/** These read the repository's refs. The others only work in a clone that is there already. */
const NEED_REFS: RemoteJob['kind'][] = ['prepare', 'check', 'review', 'release'];

export function createRemoteRunner(context: WorkspaceContext, handlers: Partial<Handlers>): RunRemoteJob {
  return async (jobContext, ask) => {
    const job = asRemoteJob(jobContext.current());
    const handler = handlers[job.kind] as Handler | undefined;
    if (!handler) throw new Error(`This worker cannot run a ${job.kind} job.`);
    const mirror = mirrorOf(context, job);
    const visit = { ...context, job, mirror, bot: createBotClient(ask, jobContext.signal) };
    if (!NEED_REFS.includes(job.kind)) return handle(visit, jobContext, handler, readDescription(mirror.root));

    await inTurn(mirror.root, async () => {
      const description = await updateMirror(visit);
      await withOwner(visit, description, () => handle(visit, jobContext, handler, description));
      // A clone that could not be saved still borrows from it.
      if (job.kind === 'release' && !readRecord(context.paths.job(job.task.id))) await removeFolder(mirror.root);
    });
  };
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
  const submit = async (event: Event) => jobContext.submit(await sendFiles(visit, event));
  await handler(current(), { signal, submit, current, onChange });
  failure.signal.throwIfAborted();
}
