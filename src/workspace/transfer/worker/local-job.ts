import { constants, existsSync } from 'node:fs';
import { copyFile, mkdir, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { produce } from 'immer';
import type { JobContext } from '../../../core/ports.ts';
import type { StoredFile } from '../../../core/values.ts';
import { asRemoteJob, attachmentsOf, type Description, type RemoteJob } from '../protocol.ts';
import type { Mirror } from './mirror.ts';
import type { Visit } from './update-mirror.ts';

/** Where the worker has one of the bot's files. */
export function localPath({ root }: Mirror, { path }: StoredFile): string {
  return join(root, 'files', basename(dirname(path)), basename(path));
}

/**
 * The job as its handler is to see it, from now on. A change that brings attachments is held back until they are here.
 * `onError` is told if they cannot be had.
 */
export async function followJob(
  visit: Visit,
  context: JobContext,
  description: Description | undefined,
  onError: (error: unknown) => void,
): Promise<Pick<JobContext, 'current' | 'onChange'>> {
  const listeners: ((job: RemoteJob) => void)[] = [];
  const fetches = new Map<string, Promise<void>>();
  const settled = new Set<string>();
  let shown: RemoteJob;

  async function show(): Promise<void> {
    const job = asRemoteJob(context.current());
    const missing = attachmentsOf(job).filter(({ path }) => !settled.has(path));
    if (missing.length > 0) {
      for (const file of missing) {
        await fetches.getOrInsertComputed(file.path, () => fetchAttachment(visit, file));
        settled.add(file.path);
      }
      return show();
    }
    shown = localJob(visit.mirror, job, description);
    for (const listener of listeners) listener(shown);
  }

  context.onChange(() => void show().catch(onError));
  await show();
  return { current: () => shown, onChange: (listener) => void listeners.push(listener) };
}

function localJob(mirror: Mirror, job: RemoteJob, description: Description | undefined): RemoteJob {
  return produce(job, (draft) => {
    const { team } = draft;
    team.project = { name: team.project?.name ?? '', path: mirror.path };
    if (description) team.copy = description.copy.map(({ path }) => path);
    // A release leaves out the files that it finds among the artifacts.
    const artifacts = draft.kind === 'release' ? (draft.task.report?.artifacts ?? []) : [];
    for (const file of [...attachmentsOf(draft), ...artifacts]) if ('path' in file) file.path = localPath(mirror, file);
  });
}

async function fetchAttachment({ bot, mirror }: Visit, file: StoredFile): Promise<void> {
  const path = localPath(mirror, file);
  if (existsSync(path)) return;
  await using reply = await bot({ type: 'get-attachment', path: file.path });
  // The owner may have cleared out the uploads.
  if (!reply.file) return;
  await mkdir(dirname(path), { recursive: true });
  await copyFile(reply.file, `${dirname(path)}.new`, constants.COPYFILE_FICLONE);
  await rename(`${dirname(path)}.new`, path);
}
