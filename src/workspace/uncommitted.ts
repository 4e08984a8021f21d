import { cp, mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { refuse } from '../core/errors.ts';
import { SECOND } from '../core/limits.ts';
import type { Flag } from '../core/outcomes/flags.ts';
import { flagsFor } from '../core/outcomes/flags.ts';
import type { Team } from '../core/teams/record.ts';
import type { Clone, Origin } from './clone.ts';
import { remember } from './clone.ts';
import { entryAt } from './files.ts';
import { listChangedFiles, readChanges } from './flags/changed-files.ts';
import type { Git } from './git.ts';
import { isAncestor, updateRefs } from './git.ts';
import { writeCommit } from './history/commits.ts';
import { applyChange } from './history/replay.ts';
import type { Repository, WorkspaceContext } from './repository.ts';
import { BOT_IDENTITY, BOT_REFS, repositoryAt, tipOf } from './repository.ts';

// The changes in the user's own checkout that no commit has.

/** Only a hint rests on the count, so a checkout that is slow to scan does not hold a task up. */
const COUNTING_MS = 2 * SECOND;

export async function countUncommitted({
  team,
  repository,
  owner,
}: Pick<Origin, 'team' | 'repository' | 'owner'>): Promise<number> {
  if (owner) return owner.leftOut ?? 0;
  if (!team.project) return 0;
  const status = ['status', '-z', '--porcelain', '--no-renames', '--ignore-submodules=all'];
  return (
    await repository.git
      .with({}, COUNTING_MS)
      .list(status)
      .catch(() => [])
  ).length;
}

/**
 * The snapshot's parent is the commit that is checked out. Its ref outlasts the team, since a merge may
 * leave it the only copy of what the user wrote.
 */
export async function takeSnapshot(context: WorkspaceContext, team: Team): Promise<string> {
  const repository = repositoryAt(context, team.project?.path ?? refuse({ code: 'needs-project' }));
  const { git } = repository;
  const [head, tip] = await Promise.all([git(['rev-parse', 'HEAD']), tipOf(repository, team.base)]);
  if (!(await isAncestor(git, head, tip))) refuse({ code: 'checkout-elsewhere', base: team.base });
  const tree = await treeOfFiles(repository);
  if (tree === (await git(['rev-parse', `${head}^{tree}`]))) refuse({ code: 'no-uncommitted' });

  const { name, email } = BOT_IDENTITY;
  const author = {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
  const snapshot = await writeCommit(
    git,
    { tree, parents: [head], author, message: 'Uncommitted changes' },
    '--no-gpg-sign',
  );
  await updateRefs(git, [['update', `${BOT_REFS}/uncommitted/${snapshot}`, snapshot]]);
  return snapshot;
}

/** They arrive uncommitted, as the user left them, and are later committed and vetted with the member's own. */
export async function applySnapshot(clone: Clone, snapshot: string): Promise<void> {
  const conflicts = await applyChange(clone, ['cherry-pick', '--no-commit', snapshot]);
  await clone.git(['reset', '--quiet']);
  remember(clone, { conflicts: [...new Set([...clone.record.conflicts, ...conflicts])] });
}

/** Whether each of these files, on disk and in the index, holds only what a snapshot or the checked-out commit has. */
export async function areInSnapshots(checkout: Repository, files: string[], snapshots: string[]): Promise<boolean> {
  if (snapshots.length === 0) return false;
  const changed = async (...comparison: string[]): Promise<Set<string>> =>
    new Set(await checkout.git.list(['diff', '-z', '--name-only', '--no-renames', ...comparison, '--']));
  const [tree, staged] = await Promise.all([treeOfFiles(checkout), changed('--cached', 'HEAD')]);
  const since = await Promise.all(
    snapshots.map((snapshot) => Promise.all([changed(snapshot, tree), changed('--cached', snapshot)])),
  );
  const inTree = new Set(await checkout.git.list(['ls-tree', '-r', '-z', '--name-only', tree]));
  // An ignored file is in no snapshot, and so differs from none.
  const isSeen = (path: string): boolean => inTree.has(path) || !entryAt(join(checkout.path, path));
  return files.every(
    (path) =>
      isSeen(path) && since.some(([onDisk, inIndex]) => !onDisk.has(path) && !(staged.has(path) && inIndex.has(path))),
  );
}

/** Through a copy of the index, so that the user's own stays as it is. */
async function treeOfFiles({ git, path }: Repository): Promise<string> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'teamlead-index-'));
  const index = join(scratch.path, 'index');
  // With its times, by which git knows which of its entries it can trust.
  await cp(resolve(path, await git(['rev-parse', '--git-path', 'index'])), index, { preserveTimestamps: true });
  const aside = git.with({ GIT_INDEX_FILE: index });
  await aside(['add', '--all']);
  return await aside(['write-tree']);
}

/** A diff from the base cannot show these: lines that the user wrote, which the work no longer has in that file. */
export async function flagDropped(git: Git, snapshots: string[], commit: string): Promise<Flag[]> {
  const linesOf = (text: string): Set<string> => new Set(text.split('\n').map((line) => line.trim()));
  const dropped: string[] = [];
  for (const snapshot of snapshots) {
    const [mine, since] = await Promise.all([
      listChangedFiles(git, { start: `${snapshot}^`, commit: snapshot }),
      listChangedFiles(git, { start: snapshot, commit }),
    ]);
    const written = new Map<string | undefined, Set<string>>();
    for await (const [{ path }, before, after] of readChanges(git, mine))
      written.set(path, linesOf(after).difference(linesOf(before)));
    const touched = since.filter(({ before }) => written.has(before?.path));
    for await (const [{ before, path }, text, after] of readChanges(git, touched)) {
      // What reads as empty is no text, or too large to compare.
      if (!text || !written.get(before?.path)?.isSubsetOf(linesOf(after))) dropped.push(before?.path ?? path);
    }
  }
  return flagsFor('drops-uncommitted', dropped);
}
