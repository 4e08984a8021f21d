import { hash, randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { copyFile, mkdir, rename } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import type { StoredFile } from '../../../core/values.ts';
import { sharedGitFolder } from '../../../system/git-layout.ts';
import { isWithin } from '../../../system/real-path.ts';
import type { Origin } from '../../clone.ts';
import { canHoldFile, entryAt, isDirect, sha256 } from '../../files.ts';
import type { WorkspaceContext } from '../../repository.ts';
import { isSameContent } from '../../saving/fingerprints.ts';
import { type RemoteJob, taskIdOf } from '../protocol.ts';

export function receiveArtifact(
  context: WorkspaceContext,
  job: RemoteJob,
  name: string,
  file: string,
): Promise<StoredFile> {
  return place(file, join(context.paths.artifacts(taskIdOf(job)), `${markOf(job)}-${randomUUID()}`, name));
}

/** A file from an earlier ending of the task stays. */
export async function receiveKept(
  { paths }: WorkspaceContext,
  job: RemoteJob,
  path: string,
  file: string,
): Promise<StoredFile> {
  if (job.kind !== 'release') throw new Error('Only a release keeps files.');
  const folder = paths.kept(job.task.id);
  await mkdir(folder, { recursive: true });
  const target = join(folder, path);
  const fits = canHoldFile(folder, path) && (!entryAt(target) || (await isSameContent(file, target)));
  return place(file, fits ? target : join(folder, `${job.task.attempt}-${path.replaceAll('/', '-')}`));
}

/** An LFS object, which is stored under the hash of what arrived. */
export async function receiveLarge({ repository, settings }: Origin, file: string): Promise<void> {
  if (!settings.usesLfs) throw new Error('The project does not use Git LFS.');
  const id = await sha256(file);
  await place(file, join(sharedGitFolder(repository.path), 'lfs', 'objects', id.slice(0, 2), id.slice(2, 4), id));
}

/** The file that an event names, as it is on disk. Throws unless this job can have sent it. */
export function arrived({ paths }: WorkspaceContext, job: RemoteJob, { path }: StoredFile): StoredFile {
  const isKept = job.kind === 'release';
  const folder = isKept ? paths.kept(job.task.id) : paths.artifacts(taskIdOf(job));
  const inner = relative(folder, path);
  const isOwn = path === join(folder, inner) && isWithin(folder, path) && (isKept || inner.startsWith(markOf(job)));
  const entry = isOwn && isDirect(folder, inner) ? entryAt(path) : undefined;
  if (!entry?.isFile()) throw new Error(`${path} was not sent by this job.`);
  return { name: basename(path), path, bytes: entry.size };
}

function markOf({ id }: RemoteJob): string {
  return hash('sha256', id).slice(0, 12);
}

/** By a rename, which leaves no half of a file, and does not follow a link that is in its place. */
async function place(file: string, path: string): Promise<StoredFile> {
  const draft = join(dirname(path), randomUUID());
  await mkdir(dirname(path), { recursive: true });
  await copyFile(file, draft, constants.COPYFILE_FICLONE);
  await rename(draft, path);
  return { name: basename(path), path, bytes: entryAt(path)?.size ?? 0 };
}
