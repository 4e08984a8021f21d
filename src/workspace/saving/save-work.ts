import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Task } from '../../core/tasks/record.ts';
import type { Changes } from '../../core/values.ts';
import { messageOf } from '../../system/errors.ts';
import { sharedGitFolder } from '../../system/git-layout.ts';
import { measure } from '../changes.ts';
import { type Clone, pointAt, remember } from '../clone.ts';
import { sha256 } from '../files.ts';
import { noteCopies } from '../history/copies.ts';
import { foldDrafts } from '../history/fold-drafts.ts';
import { forgetMoves } from '../reflogs.ts';
import { findTip } from '../repository.ts';
import { saveBranch } from '../task-branch.ts';
import { commitWork } from './commit-work.ts';
import { signNewCommits } from './signing.ts';

/** Copies the objects of one of the clone's refs into the repository, which verifies each of them. No ref moves. */
export async function transferWork(clone: Clone, ref = 'HEAD'): Promise<void> {
  await clone.repository.git([
    ...['-c', 'fetch.fsckObjects=true', '-c', 'protocol.file.allow=always'],
    ...['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--no-write-fetch-head'],
    ...[join(clone.folders.workspace, '.git'), ref],
  ]);
  if (clone.settings.usesLfs) await transferLargeFiles(clone);
}

/** A commit holds only pointers to them, so the clone has their only copy. */
async function transferLargeFiles({ folders, repository }: Clone): Promise<void> {
  const from = join(folders.workspace, '.git', 'lfs', 'objects');
  const to = join(sharedGitFolder(repository.path), 'lfs', 'objects');
  for (const path of existsSync(from) ? await readdir(from, { recursive: true }) : []) {
    const target = join(to, path);
    if (!/^\w\w\/\w\w\/[0-9a-f]{64}$/.test(path) || existsSync(target)) continue;
    if ((await sha256(join(from, path))) !== basename(path)) continue;
    await mkdir(dirname(target), { recursive: true });
    await copyFile(join(from, path), `${target}.new`);
    await rename(`${target}.new`, target);
  }
}

/**
 * Commits the workspace and saves it to its branch in the repository; a task that changed nothing gets no branch.
 * If the base has been deleted, the work is saved all the same, but cannot be measured. Work that is `finished` gets
 * the history with which it is to land.
 */
export async function saveWork(
  clone: Clone,
  task: Task,
  stage: 'finished' | 'unfinished',
): Promise<Changes | undefined> {
  await commitWork(clone, task);
  await transferWork(clone);
  if (stage === 'finished') await foldDrafts(clone, task);
  const commit = await signWork(clone);
  const tip = await findTip(clone.repository, clone.team.base);
  const changes = tip === undefined ? undefined : await measure(clone, commit, tip);
  // The owner hears even of no change, since it may have a checkpoint to drop.
  if (changes?.start !== commit || clone.owner) await saveBranch(clone, clone.record.branch, commit);
  return changes;
}

/** Signs the record's commit, which is in the repository, if the owner's commits are. Gives what it has then become. */
export async function signWork(clone: Clone): Promise<string> {
  if (!clone.settings.signsCommits) return clone.record.commit;
  try {
    const { commit: unsigned, amendable } = clone.record;
    const { repository, owner } = clone;
    const signed = await (owner?.signNewCommits(unsigned) ?? signNewCommits(repository.git, unsigned));
    const commit = signed.get(unsigned) ?? unsigned;
    await noteCopies(clone, new Map(signed.entries().map(([original, copy]) => [copy, [original]])));
    await pointAt(clone, commit);
    forgetMoves(clone.folders);
    remember(clone, { commit, amendable: amendable === unsigned ? commit : amendable });
  } catch (error) {
    remember(clone, { unsigned: clone.secrets.mask(messageOf(error)) });
  }
  return clone.record.commit;
}
