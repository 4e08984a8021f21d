import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Team } from '../core/teams/record.ts';
import { searchPath } from '../system/environment.ts';
import type { JobFolders } from '../system/paths.ts';
import { type CloneRecord, newRecord, readRecord, removeRecord, writeRecord } from './clone-record.ts';
import { canHoldFile, entryAt, filesIn, freeName, moveFile, removeFolder } from './files.ts';
import { createGit, type Git, listRefs } from './git.ts';
import { type Blueprint, sanitizeGitFolder, writeGitFolder } from './git-folder.ts';
import { type GitSettings, readGitSettings } from './git-settings.ts';
import { type Owner, owners } from './owner.ts';
import { forgetMoves } from './reflogs.ts';
import { type Repository, refsOf, repositoryOf, tipOf, type WorkspaceContext } from './repository.ts';

/** A team's repository, with what is needed to clone it. */
export interface Origin extends WorkspaceContext {
  team: Team;
  repository: Repository;
  settings: GitSettings;
  /** Set if the repository is a mirror on a worker. */
  owner?: Owner | undefined;
}

export interface Clone extends Origin {
  id: string;
  folders: JobFolders;
  /** Safe only while nothing of a member's has run since the clone was made, opened or sanitized. */
  git: Git;
  record: CloneRecord;
}

export interface StartingPoint {
  branch: string;
  commit: string;
  /** Other refs for the clone to have. */
  refs?: Map<string, string>;
  /** Of the task that the clone is for. */
  attempt?: number;
}

export async function originOf(context: WorkspaceContext, team: Team): Promise<Origin> {
  const repository = await repositoryOf(context, team);
  const owner = owners.get(repository.path);
  const settings = owner?.settings ?? (await readGitSettings(repository, context.paths.home));
  return { ...context, team, repository, settings, owner };
}

/** Replaces whatever clone, or part of one, has this id. */
export async function createClone(origin: Origin, id: string, start: StartingPoint): Promise<Clone> {
  const clone = assemble(origin, id, newRecord(start.branch, start.commit, start.attempt));
  const { folders } = clone;
  removeRecord(folders);
  await removeFolder(folders.workspace);
  for (const folder of [folders.inbox, folders.tmp]) mkdirSync(folder, { recursive: true });
  writeGitFolder(join(folders.workspace, '.git'), blueprintOf(clone), start.refs);
  await fetchMissingFiles(origin, start.commit);
  await clone.git(['read-tree', '--reset', '-u', 'HEAD']);
  writeRecord(folders, clone.record);
  return clone;
}

/** The clone with this id, if there is a whole one: safe to run git in, and rid of what an interrupted merge left. */
export async function openClone(origin: Origin, id: string): Promise<Clone | undefined> {
  const folders = origin.paths.job(id);
  const record = readRecord(folders);
  if (!record || !entryAt(folders.workspace)?.isDirectory()) return undefined;
  const clone = assemble(origin, id, record);
  if (record.borrowed) await giveBack(clone);
  else sanitizeGitDir(clone);
  await putBack(clone);
  return clone;
}

/** For a clone that is only needed for a moment. */
export async function withClone<T>(
  origin: Origin,
  id: string,
  start: StartingPoint,
  use: (clone: Clone) => Promise<T>,
): Promise<T> {
  try {
    return await use(await createClone(origin, id, start));
  } finally {
    await removeJobFolders(origin.paths.job(id));
  }
}

/**
 * Lends a clone to `use`, with its `uncommitted` files out of the way. Afterwards it holds only those, and what is in
 * the record's commit.
 */
export async function borrow<T>(clone: Clone, uncommitted: string[], use: () => Promise<T>): Promise<T> {
  remember(clone, { setAsideAt: clone.record.commit });
  for (const path of uncommitted) moveFile(clone.folders.workspace, asideFolder(clone), path);
  remember(clone, { borrowed: true });
  try {
    await clone.git(['reset', '--quiet', '--hard']);
    return await use();
  } finally {
    await giveBack(clone);
    await putBack(clone);
  }
}

/** A file whose place the merge has filled or changed comes back under another name. */
async function putBack(clone: Clone): Promise<void> {
  const { setAsideAt, commit } = clone.record;
  if (!setAsideAt) return;
  const { workspace } = clone.folders;
  const changed = new Set(await clone.git.list(['diff-tree', '-r', '-z', '--name-only', setAsideAt, commit]));
  for (const path of filesIn(asideFolder(clone), '')) {
    const isFree = !changed.has(path) && canHoldFile(workspace, path);
    moveFile(asideFolder(clone), workspace, path, isFree ? path : freeName(workspace, path.replaceAll('/', '-')));
  }
  await removeFolder(asideFolder(clone));
  remember(clone, { setAsideAt: undefined });
}

function asideFolder({ folders }: Clone): string {
  return join(folders.root, 'aside');
}

/** A partial clone lacks the files that its owner has not checked out, and only the owner's git can get them. */
export async function fetchMissingFiles({ repository: { git }, settings }: Origin, commit: string): Promise<void> {
  if (!settings.promisor) return;
  const missing = (await git(['rev-list', '--objects', '--missing=print', '--no-walk', commit])).match(/(?<=^\?)\w+/gm);
  if (!missing) return;
  const options = ['--no-tags', '--no-write-fetch-head', '--recurse-submodules=no', '--filter=blob:none', '--stdin'];
  await git(
    ['-c', 'fetch.negotiationAlgorithm=noop', 'fetch', ...options, '--', settings.promisor],
    missing.join('\n'),
  );
}

export function remember(clone: Clone, change: Partial<CloneRecord>): void {
  clone.record = { ...clone.record, ...change };
  writeRecord(clone.folders, clone.record);
}

export function sanitizeGitDir(clone: Clone): void {
  const { workspace } = clone.folders;
  if (!entryAt(workspace)?.isDirectory()) throw new UserError({ code: 'workspace-gone' });
  sanitizeGitFolder(join(workspace, '.git'), blueprintOf(clone));
}

/** Puts the clone's branch at `commit`, and HEAD on that branch, wherever the member left them. Files stay. */
export async function pointAt({ git, record }: Clone, commit: string): Promise<void> {
  await git(['update-ref', '--no-deref', `refs/heads/${record.branch}`, commit]);
  await git(['symbolic-ref', 'HEAD', `refs/heads/${record.branch}`]);
}

export async function checkOut(clone: Clone, commit: string): Promise<void> {
  await pointAt(clone, commit);
  await clone.git(['reset', '--quiet', '--hard']);
}

export async function removeJobFolders(folders: JobFolders): Promise<void> {
  // First, or a half-removed clone would pass for one whose member had deleted half the project.
  removeRecord(folders);
  await removeFolder(folders.root);
}

/** Git with no settings but the bot's: a member's `.gitattributes` then has no filter or driver to call on. */
export function isolatedGit({ env }: WorkspaceContext, gitFolder: string, files: string): Git {
  return createGit(files, {
    PATH: searchPath(env),
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_DIR: gitFolder,
    GIT_COMMON_DIR: gitFolder,
    GIT_WORK_TREE: files,
  });
}

async function giveBack(clone: Clone): Promise<void> {
  sanitizeGitDir(clone);
  await checkOut(clone, clone.record.commit);
  await clone.git(['clean', '--quiet', '--force', '-d']);
  forgetMoves(clone.folders);
  remember(clone, { borrowed: false });
}

export function assemble(origin: Origin, id: string, record: CloneRecord): Clone {
  const folders = origin.paths.job(id);
  return {
    ...origin,
    id,
    folders,
    record,
    git: isolatedGit(origin, join(folders.workspace, '.git'), folders.workspace),
  };
}

function blueprintOf({ repository, settings, record }: Clone): Blueprint {
  return { lender: repository.path, settings, branch: record.branch, commit: record.commit, copied: record.copied };
}

/** The base, the remotes' branches and the tags, which tools read to tell the version or what has changed. */
export async function sharedRefs({ repository, team }: Origin): Promise<Map<string, string>> {
  const base = `refs/heads/${team.base}`;
  const refs = await listRefs(repository.git, base, 'refs/remotes', 'refs/tags');
  const mayTrack = refs.has(base) && refs.keys().some((ref) => ref.startsWith('refs/remotes/'));
  return mayTrack ? refs.set(base, await tipOf(repository, team.base)) : refs;
}

/** The commits of the project's own from which a member may have started anything. */
export async function projectTips({ repository, team }: Origin): Promise<string[]> {
  const own = [`refs/heads/${team.base}`, 'refs/remotes', 'refs/tags', refsOf(team).bases];
  return [...(await listRefs(repository.git, ...own)).values()];
}
