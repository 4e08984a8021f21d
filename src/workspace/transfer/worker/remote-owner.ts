import { existsSync } from 'node:fs';
import { mkdir, rm, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { entryAt, filesIn } from '../../files.ts';
import { commitAt, listRefs } from '../../git.ts';
import { type Owner, owners } from '../../owner.ts';
import { refsOf, repositoryAt } from '../../repository.ts';
import { packHistory } from '../packs.ts';
import type { RequestOf } from '../protocol.ts';
import { inTurn } from '../turns.ts';
import { type FullDescription, settingsOf, tipsOf, writeRepository } from './mirror.ts';
import { fetchPack, storePack, type Visit } from './update-mirror.ts';

/** Until this is disposed of, the mirror passes on to the bot what only the owner's repository can do. */
export function connectOwner(visit: Visit, description: FullDescription): Disposable {
  owners.set(visit.mirror.path, remoteOwner(visit, description));
  return { [Symbol.dispose]: () => void owners.delete(visit.mirror.path) };
}

function remoteOwner(visit: Visit, description: FullDescription): Owner {
  const { bot, mirror } = visit;
  const { git } = repositoryAt(visit, mirror.path);
  const onBot = new Set(tipsOf(description));
  let lastSaved: string | undefined;

  async function pack(tips: string[]): Promise<{ file: string } & AsyncDisposable> {
    const file = await packHistory(visit, git, tips, onBot, lastSaved);
    return { file, [Symbol.asyncDispose]: () => rm(file, { force: true }) };
  }

  return {
    settings: settingsOf(description),
    branch: description.branch,
    leftOut: description.leftOut,
    filtersOf: async (paths) => new Map(paths.length > 0 ? (await bot({ type: 'get-filters', paths })).data : []),
    async storeFiltered(path, file) {
      await using reply = await bot({ type: 'filter', path }, file);
      await storePack(git, reply.file);
      return reply.data.object;
    },
    async signNewCommits(commit) {
      await using sent = await pack([commit]);
      await using reply = await bot({ type: 'sign', commit }, sent.file);
      await storePack(git, reply.file);
      onBot.add(commit);
      return new Map(reply.data);
    },
    async saveBranch(branch, commit) {
      await sendLargeFiles(visit);
      const copies = await unsentCopies(visit, description);
      await using sent = await pack([commit, ...copies.map(({ original }) => original)]);
      await bot({ type: 'save', branch, commit, copies }, sent.file);
      onBot.add(commit);
      lastSaved = commit;
    },
    fetchSubmodule: (path, commit) => inTurn(mirror.store, () => fetchSubmodule(visit, description, path, commit)),
  };
}

async function unsentCopies(visit: Visit, { refs }: FullDescription): Promise<RequestOf<'save'>['copies']> {
  const sent = new Map(refs);
  const notes = await listRefs(repositoryAt(visit, visit.mirror.path).git, refsOf(visit.job.team).copies);
  return [...notes].flatMap(([ref, original]) =>
    sent.has(ref) ? [] : { copy: ref.split('/').at(-2) ?? '', original },
  );
}

/** Each is emptied once it is sent, which keeps it from being taken out of the clone and sent again. */
async function sendLargeFiles({ bot, mirror }: Visit): Promise<void> {
  for (const path of filesIn(mirror.path, '.git/lfs/objects')) {
    const file = join(mirror.path, path);
    if (!entryAt(file)?.size || file.endsWith('.new')) continue;
    await bot({ type: 'put-large' }, file);
    await truncate(file);
  }
}

/** Submodules come without their history, so they have a store of their own. */
async function fetchSubmodule(visit: Visit, description: FullDescription, path: string, commit: string): Promise<void> {
  const store = join(visit.mirror.store, 'submodules');
  writeRepository(store, description);
  const { git } = repositoryAt(visit, store);
  if (!(await commitAt(git, commit))) await fetchPack(visit, git, { type: 'get-submodule', path, commit });
  const checkout = join(visit.mirror.path, path);
  if (existsSync(join(checkout, '.git')) || !(await commitAt(git, commit))) return;
  await mkdir(checkout, { recursive: true });
  await writeFile(join(checkout, '.git'), `gitdir: ${join(store, '.git')}\n`);
}
