import { type Clone, checkOut } from '../clone.ts';
import { isAncestor } from '../git.ts';
import { commitIndex } from '../saving/commit-work.ts';
import { stageWork } from '../saving/stage-work.ts';
import { type Commit, readCommits, usersTips, writeCommit } from './commits.ts';
import { compare, noteCopies } from './copies.ts';
import { asDraft, draftOf, joinMessages } from './messages.ts';

export interface Incoming {
  commit: string;
  /** It is the work of the clone's own task. */
  isOwn?: boolean;
  /** Where its work started, if the base has dropped that commit: the dropped history must not come back. */
  droppedStart?: string | undefined;
}

/**
 * Puts a commit's work on top of a clone that has nothing uncommitted, and returns the files that conflicted. Those are
 * committed with their markers, as a draft, so that more can be added and no half-done state is left to recover.
 */
export async function replay(clone: Clone, incoming: Incoming): Promise<string[]> {
  const { git } = clone;
  const { commit, droppedStart } = incoming;
  const head = await git(['rev-parse', 'HEAD']);
  if (!droppedStart && (await isAncestor(git, head, commit))) {
    await git(['merge', '--quiet', '--ff-only', commit]);
    return [];
  }

  const range = await readCommits(git, commit, droppedStart ? [head, droppedStart] : [head]);
  const held = new Set((await compare(clone, commit, head, git)).flatMap(({ id, isHeld }) => (isHeld ? id : [])));
  const missing = range.filter(({ id }) => !held.has(id));
  if (missing.length === 0) return [];
  const isLinear = range.every(({ parents }) => parents.length === 1);
  if (droppedStart)
    return isLinear ? pickEach(clone, incoming, missing) : pickAsOne(clone, incoming, missing, droppedStart);

  // Copies would part from what the user made or pushed, and would lose what a member's own merge resolved.
  const unshared = new Set((await readCommits(git, commit, [head, ...(await usersTips(clone))])).map(({ id }) => id));
  if (isLinear && missing.every(({ id }) => unshared.has(id))) return pickEach(clone, incoming, missing);
  const conflicts = await applyChange(clone, ['merge', '--quiet', '--no-commit', '--no-ff', commit]);
  const [title] = messageOf(missing).split('\n');
  await commitIndex(clone, [head, commit], marked(`Merge: ${title}`, incoming, conflicts));
  return conflicts;
}

/** Checks out `lower`, and puts `upper` on it. If `upper` started from a newer base, `lower` is first moved there. */
export async function stack(clone: Clone, lower: string, upper: Incoming, baseTip: string): Promise<string[]> {
  await checkOut(clone, (await clone.git.ask(['merge-base', upper.commit, baseTip])) ?? lower);
  return [...(await replay(clone, { commit: lower })), ...(await replay(clone, upper))];
}

/** From the first that conflicts, the rest go in as one: a later commit may settle it, and a member resolves only once. */
async function pickEach(clone: Clone, incoming: Incoming, commits: Commit[]): Promise<string[]> {
  const made = new Map<string, string[]>();
  let head = await clone.git(['rev-parse', 'HEAD']);
  for (const [index, { id, parents, author, message }] of commits.entries()) {
    if ((await applyChange(clone, ['cherry-pick', '--no-commit', id])).length > 0) {
      await checkOut(clone, head);
      await noteCopies(clone, made);
      return pickAsOne(clone, incoming, commits.slice(index), parents[0] as string);
    }
    const copy = await commitIndex(clone, [head], message, author);
    made.getOrInsert(copy, copy === head ? [head] : []).push(id);
    head = copy;
  }
  await noteCopies(clone, made);
  return [];
}

async function pickAsOne(clone: Clone, incoming: Incoming, commits: Commit[], start: string): Promise<string[]> {
  const { git } = clone;
  const head = await git(['rev-parse', 'HEAD']);
  const { author } = commits[0] as Commit;
  const message = messageOf(commits);
  const whole = await writeCommit(git, { tree: `${incoming.commit}^{tree}`, parents: [start], author, message });
  const conflicts = await applyChange(clone, ['cherry-pick', '--no-commit', whole]);
  const copy = await commitIndex(clone, [head], marked(message, incoming, conflicts), author);
  await noteCopies(clone, new Map([[copy, [...(copy === head ? [head] : []), ...commits.map(({ id }) => id)]]]));
  return conflicts;
}

/** Runs a merge or a pick, and leaves its result in the index. Gives the files that conflicted. */
export async function applyChange(clone: Clone, command: string[]): Promise<string[]> {
  try {
    await clone.git(command);
    return [];
  } catch (error) {
    const unmerged = await clone.git.list(['ls-files', '-z', '--unmerged']);
    if (unmerged.length === 0) throw error;
    await stageWork(clone);
    return [...new Set(unmerged.map((line) => line.slice(line.indexOf('\t') + 1)))];
  }
}

/** Saves have nothing to say, so with only those the result is a save too. */
function messageOf(commits: Commit[]): string {
  const written = commits.filter(({ message, parents }) => draftOf(message) !== 'save' && parents.length === 1);
  return written.length > 0 ? joinMessages(written.map(({ message }) => message)) : (commits[0] as Commit).message;
}

function marked(message: string, { isOwn }: Incoming, conflicts: string[]): string {
  return conflicts.length === 0 || draftOf(message) ? message : asDraft(isOwn ? 'own-conflict' : 'conflict', message);
}

/** Takes what a merge brought out of a clone again, in one new commit. Returns the files that conflicted. */
export async function revert(clone: Clone, { before, after }: { before: string; after: string }): Promise<string[]> {
  const { git } = clone;
  const [head, landed] = await Promise.all([
    git(['rev-parse', 'HEAD']),
    readCommits(git, after, [before], '--no-merges'),
  ]);
  const titles = landed.map(({ id, message }) => ({ id, title: message.split('\n', 1)[0] }));
  const more = titles.length > 1 ? ` and ${titles.length - 1} more` : '';
  const message = `Revert "${titles[0]?.title}"${more}\n\n${titles.map(({ id }) => `This reverts commit ${id}.`).join('\n')}`;
  const inverse = await writeCommit(git, { tree: `${before}^{tree}`, parents: [after], author: {}, message });
  const conflicts = await applyChange(clone, ['cherry-pick', '--no-commit', inverse]);
  await commitIndex(clone, [head], message);
  return conflicts;
}
