import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, rename, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readRecord } from '../../clone-record.ts';
import { entryAt, removeFolder } from '../../files.ts';
import type { Git } from '../../git.ts';
import { refsOf, repositoryAt, type WorkspaceContext } from '../../repository.ts';
import { type RemoteJob, type Request, taskIdOf } from '../protocol.ts';
import { tar } from '../tar.ts';
import { inTurn } from '../turns.ts';
import type { BotClient } from './bot-client.ts';
import {
  type FullDescription,
  type Mirror,
  readDescription,
  tipsOf,
  writeDescription,
  writeRefs,
  writeRepository,
} from './mirror.ts';

/** A job on a worker, with the means to ask about it. */
export interface Visit extends WorkspaceContext {
  job: RemoteJob;
  mirror: Mirror;
  bot: BotClient;
}

/** Makes the mirror what the bot's repository is now. If nothing is new, that takes one request. */
export async function updateMirror(visit: Visit): Promise<FullDescription> {
  const { job, mirror, bot, paths } = visit;
  const known = readDescription(mirror.store)?.shared;
  const clone = readRecord(paths.job(taskIdOf(job)))?.attempt;
  const { data } = await bot({ type: 'describe', clone, shared: known?.digest });
  const description = { ...data, shared: { ...data.shared, refs: data.shared.refs ?? known?.refs ?? [] } };
  // Tasks that start together would each fetch the whole project.
  await inTurn(mirror.store, async () => {
    writeRepository(mirror.store, description);
    writeRepository(mirror.path, description, join(mirror.store, '.git', 'objects'));
    await fetchHistory(visit, description);
    writeDescription(mirror.store, description);
    writeRefs(mirror, job.team, description);
    if (description.isPartial) await fetchPartial(visit, description);
    await fetchCopies(visit, description);
  });
  writeDescription(mirror.root, description);
  return description;
}

/** Stores the pack that the bot answers with, if it has one. */
export async function fetchPack({ bot }: Visit, git: Git, request: Request): Promise<void> {
  await using reply = await bot(request);
  await storePack(git, reply.file);
}

export async function storePack(git: Git, file: string | undefined): Promise<void> {
  if (file) await git(['index-pack', '--stdin'], { file });
}

async function fetchHistory(visit: Visit, description: FullDescription): Promise<void> {
  const { store } = visit.mirror;
  const { git } = repositoryAt(visit, store);
  const last = readDescription(store);
  // A shallow clone that has been deepened has more history behind the same tips.
  const isWhole = last?.shallow.join() === description.shallow.join();
  const had = new Set(last && isWhole ? tipsOf(last) : []);
  const fresh = tipsOf(description).filter((tip) => !had.has(tip));
  if (fresh.length === 0) return;
  const want = isWhole ? await missingAmong(git, fresh) : fresh;
  const have = [...had.union(new Set(fresh)).difference(new Set(want))];
  if (want.length > 0) await fetchPack(visit, git, { type: 'get-objects', want, have });
}

async function missingAmong(git: Git, objects: string[]): Promise<string[]> {
  return (await git(['cat-file', '--batch-check'], objects.join('\n'))).match(/^\w+(?= missing$)/gm) ?? [];
}

/** The history of a partial clone comes without most files, so those of each commit that may be checked out follow. */
async function fetchPartial(visit: Visit, { refs, commits, branch }: FullDescription): Promise<void> {
  const { job, mirror } = visit;
  const { git } = repositoryAt(visit, mirror.path);
  const own = job.kind === 'review' ? undefined : job.task.git;
  const names = [job.team.base, ...(own?.pull ?? []), branch ?? own?.branch];
  const wanted = names.flatMap((name) => [`refs/heads/${name}`, `${refsOf(job.team).work}/${name}`]);
  const tips = refs.flatMap(([name, commit]) => (wanted.includes(name) ? commit : []));
  for (const commit of new Set([...tips, ...commits])) {
    const listing = await git(['rev-list', '--objects', '--missing=print', '--no-walk', commit]);
    if (/^\?/m.test(listing)) await fetchPack(visit, git, { type: 'get-partial', commit });
  }
}

/** The store keeps each archive for the project's next task. */
async function fetchCopies(visit: Visit, { copy }: FullDescription): Promise<void> {
  const { mirror, bot } = visit;
  const placed = readDescription(mirror.root)?.copy ?? [];
  for (const old of placed) {
    if (old.version && !copy.some(({ version }) => version === old.version))
      await removeFolder(join(mirror.path, old.path));
  }
  for (const { path, version } of copy) {
    const target = join(mirror.path, path);
    if (!version || entryAt(target)) continue;
    const archive = join(mirror.store, 'copies', version);
    if (!existsSync(archive)) {
      await using reply = await bot({ type: 'get-copy', path });
      await mkdir(dirname(archive), { recursive: true });
      await copyFile(reply.file as string, `${archive}.new`);
      await rename(`${archive}.new`, archive);
    }
    await utimes(archive, new Date(), new Date());
    const draft = join(mirror.root, 'unpacking');
    await removeFolder(draft);
    for (const folder of [draft, dirname(target)]) await mkdir(folder, { recursive: true });
    await tar(visit, draft, ['--no-same-owner', '-xf', archive]);
    for (const name of await readdir(draft)) await rename(join(draft, name), target);
  }
}
