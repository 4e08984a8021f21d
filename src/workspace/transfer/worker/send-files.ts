import { mkdir, readlink, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import type { Verdict } from '../../../core/checks/record.ts';
import type { Event, Receipt } from '../../../core/events.ts';
import type { Submit } from '../../../core/ports.ts';
import type { KeptWork } from '../../../core/tasks/result.ts';
import type { Artifact, StoredFile } from '../../../core/values.ts';
import { isWithin } from '../../../system/real-path.ts';
import { entryAt, filesIn, removeFolder } from '../../files.ts';
import { writeParcel } from '../packs.ts';
import { localPath } from './local-job.ts';
import type { Visit } from './update-mirror.ts';

/** More than this, such as a training run's output, is not for the small machine that a bot may be on. */
const MOST_KEPT = { bytes: 1024 ** 3, files: 2000 };

/** Submits an event once the files that it names are on the bot, with their places there. */
export async function submitWithFiles(visit: Visit, submit: Submit, event: Event): Promise<Receipt> {
  const sent = await sendFiles(visit, event);
  const receipt = await submit(sent);
  const areAllSent = sent.type === 'released' && sent.kept && !sent.kept.folder;
  if (areAllSent && receipt.kind !== 'ignored') await removeFolder(visit.paths.kept(sent.task));
  return receipt;
}

async function sendFiles(visit: Visit, event: Event): Promise<Event> {
  switch (event.type) {
    case 'reported': {
      const artifacts: Artifact[] = [];
      for (const artifact of event.artifacts)
        artifacts.push('path' in artifact ? await send(visit, artifact) : artifact);
      return { ...event, artifacts };
    }
    case 'checked': {
      const { result } = event;
      const verdict = await sendLog(visit, result.verdict);
      const baseVerdict = result.baseVerdict === result.verdict ? verdict : await sendLog(visit, result.baseVerdict);
      return { ...event, result: { ...result, verdict, baseVerdict } };
    }
    case 'released':
      return { ...event, kept: event.kept && (await sendKept(visit, event.kept)) };
    default:
      return event;
  }
}

/** The file stays until the task's release, which compares the clone's files with it. */
async function send({ bot, mirror }: Visit, { name, path }: StoredFile): Promise<StoredFile> {
  const { data: stored } = await bot({ type: 'put-artifact', name }, path);
  await mkdir(dirname(localPath(mirror, stored)), { recursive: true });
  await rename(path, localPath(mirror, stored));
  return stored;
}

/** The log of an earlier verdict is on the bot already. */
async function sendLog(visit: Visit, verdict: Verdict | undefined): Promise<Verdict | undefined> {
  const { failure } = verdict ?? {};
  const isHere = failure?.log && isWithin(visit.paths.data, failure.log.path) && entryAt(failure.log.path);
  if (!verdict || !failure?.log || !isHere) return verdict;
  return { ...verdict, failure: { ...failure, log: await send(visit, failure.log) } };
}

/** The result names a folder only if that has to stay here. */
async function sendKept(visit: Visit, kept: KeptWork): Promise<KeptWork> {
  const { folder } = kept;
  if (!folder) return kept;
  const all = filesIn(folder, '');
  const bytes = all.reduce((sum, path) => sum + (entryAt(join(folder, path))?.size ?? 0), 0);
  const stays = bytes > MOST_KEPT.bytes || all.length > MOST_KEPT.files;
  const sendable = kept.files.map(({ path }) => relative(folder, path));
  const sent = new Map<string, StoredFile>();
  for (const path of stays ? sendable : all) sent.set(path, await sendKeptFile(visit, folder, path));
  return { ...kept, folder: stays ? folder : undefined, files: sendable.flatMap((path) => sent.get(path) ?? []) };
}

/** A link could lead to any file on either machine, so it goes as a file that says where it led. */
async function sendKeptFile(visit: Visit, folder: string, path: string): Promise<StoredFile> {
  const own = join(folder, path);
  const isLink = entryAt(own)?.isSymbolicLink();
  const file = isLink ? await writeParcel(visit, async (note) => writeFile(note, await readlink(own))) : own;
  try {
    return (await visit.bot({ type: 'put-kept', path }, file)).data;
  } finally {
    if (isLink) await rm(file);
  }
}
