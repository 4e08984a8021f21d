import { existsSync, readFileSync } from 'node:fs';
import { link, mkdir, readFile, readlink, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import type { Task } from '../../core/tasks/record.ts';
import { type KeptWork, keptWork, type Leftover } from '../../core/tasks/result.ts';
import type { StoredFile } from '../../core/values.ts';
import { type Clone, projectTips } from '../clone.ts';
import { canHoldFile, entryAt, isAmong, isDirect, MOVED_SUFFIX } from '../files.ts';
import { revisions, updateRefs } from '../git.ts';
import type { WorkspaceContext } from '../repository.ts';
import { refWord } from '../repository.ts';
import { saveBranch } from '../task-branch.ts';
import { secretsIn } from './find-secrets.ts';
import { isSameContent } from './fingerprints.ts';
import type { LeftCommit } from './left-commits.ts';
import { leftCommits } from './left-commits.ts';
import { byFolder } from './leftovers.ts';
import { transferWork } from './save-work.ts';
import { unsavedFiles, withoutArtifacts } from './unsaved-files.ts';
import { isFitHistory } from './vet.ts';

/** The folder, among a task's kept files, of commits that are unfit for the user's repository. */
export const BUNDLES = 'commits.teamlead';

const NAMES_LISTED = 10;
const NOTHING: KeptWork = { branches: [], names: [], count: 0, files: [] };

/** Puts what only the clone has where it outlasts the clone. Safe to repeat. Its work must have been committed. */
export async function keepLeftovers(clone: Clone, task: Task, more: LeftCommit[] = []): Promise<void> {
  const folder = clone.paths.kept(task.id);
  const unsaved = await unsavedFiles(clone);
  const files = task.state.kind === 'done' ? await withoutArtifacts(clone, task, unsaved) : unsaved;
  const branches: string[] = [];
  const kept: Leftover[] = [];
  for (const left of [...more, ...(await leftCommits(clone))]) {
    const { commit } = left;
    const branch = await keepAsBranch(clone, task, left);
    if (branch) branches.push(branch);
    else kept.push({ kind: 'secret', name: await keepAsBundle(clone, commit, folder) });
  }
  for (const { kind, name } of files) kept.push({ kind, name: await keepFile(clone, name, folder, task.attempt) });
  if (branches.length === 0 && kept.length === 0) return;

  const earlier = unannounced(clone, task) ?? NOTHING;
  const names = [...new Set([...earlier.names, ...byFolder(kept).map(({ name }) => name)])];
  const all: KeptWork = {
    branches: [...new Set([...earlier.branches, ...branches])],
    folder: names.length > 0 ? folder : undefined,
    names: names.slice(0, NAMES_LISTED),
    count: names.length,
    files: await sendable(clone, folder, kept),
  };
  await mkdir(dirname(folder), { recursive: true });
  await writeFile(`${folder}.new`, JSON.stringify(all));
  await rename(`${folder}.new`, noteOf(clone, task));
}

/** What was kept, and the user has not been told of. It is on disk, since the clone goes before the news is stored. */
export function unannounced(context: WorkspaceContext, task: Task): KeptWork | undefined {
  const note = noteOf(context, task);
  return existsSync(note) ? keptWork.parse(JSON.parse(readFileSync(note, 'utf8'))) : undefined;
}

export function markAnnounced(context: WorkspaceContext, task: Task): Promise<void> {
  return rm(noteOf(context, task), { force: true });
}

function noteOf({ paths }: WorkspaceContext, task: Task): string {
  return `${paths.kept(task.id)}.json`;
}

const KEEPING = 'refs/teamlead/keeping';

async function keepAsBranch(
  clone: Clone,
  task: Task,
  { kind, name, commit: object }: LeftCommit,
): Promise<string | undefined> {
  const commit = await clone.git(['rev-parse', `${object}^{commit}`]);
  await updateRefs(clone.git, [['update', KEEPING, commit]]);
  if (!(await isFitHistory(clone, [commit], { ...task.git, artifacts: [] }))) return undefined;
  await transferWork(clone, KEEPING);
  const origin = kind === 'stash' ? kind : refWord(name.replace(/^left-\w+$/, 'commit')).slice(0, 40);
  const branch = `${clone.record.branch}-kept-${origin}-${commit.slice(0, 7)}`;
  await saveBranch(clone, branch, commit);
  return branch;
}

async function keepAsBundle(clone: Clone, commit: string, folder: string): Promise<string> {
  const name = join(BUNDLES, `${commit.slice(0, 7)}.bundle`);
  await mkdir(join(folder, BUNDLES), { recursive: true });
  await clone.git(
    ['bundle', 'create', '--quiet', join(folder, name), '--stdin'],
    revisions([KEEPING], await projectTips(clone)),
  );
  return name;
}

/** A hard link costs no time and no room, whatever the size. A file from an earlier ending of the task stays. */
async function keepFile({ folders }: Clone, path: string, folder: string, attempt: number): Promise<string> {
  const from = join(folders.workspace, path);
  await mkdir(folder, { recursive: true });
  if (isDirect(folder, dirname(path)) && (await isSameContent(from, join(folder, path)))) return path;
  const isFree = canHoldFile(folder, path) && !entryAt(join(folder, path));
  const name = isFree ? path : `${attempt}-${path.replaceAll('/', '-')}`;
  await rm(join(folder, name), { force: true });
  if (entryAt(from)?.isSymbolicLink()) await symlink(await readlink(from), join(folder, name));
  else await link(from, join(folder, name));
  return name;
}

/** Never a link, which could lead to any file of the owner's, and nothing that was to stay secret. */
async function sendable({ secrets, record }: Clone, folder: string, kept: Leftover[]): Promise<StoredFile[]> {
  const files: StoredFile[] = [];
  for (const { kind, name } of kept) {
    const path = join(folder, name);
    const entry = entryAt(path);
    const isPrivate = kind === 'secret' || kind === 'filter' || isAmong(record.copied, name);
    if (isPrivate || !entry?.isFile() || entry.size > LIMITS.attachmentBytes || name.includes(`.git${MOVED_SUFFIX}`))
      continue;
    const text = await readFile(path, 'latin1').catch(() => undefined);
    if (text === undefined || secretsIn(secrets, name, text).length > 0) continue;
    if (files.push({ name: basename(name), path, bytes: entry.size }) === LIMITS.artifacts) break;
  }
  return files;
}
