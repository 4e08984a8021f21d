// Work that is folded, signed or replayed on a newer base gets new commits. These records let the old ones still be known as merged.
import { commitAt, type Git, listRefs, updateRefs } from '../git.ts';
import { type Place, refsOf } from '../repository.ts';

/** For each copy, the commits in which its work was first made. */
type Copies = Map<string, string[]>;

export async function readCopies({ repository, team }: Place): Promise<Copies> {
  const copies: Copies = new Map();
  for (const [ref, original] of await listRefs(repository.git, refsOf(team).copies)) {
    copies.getOrInsert(ref.split('/').at(-2) ?? '', []).push(original);
  }
  return copies;
}

/** `made` has each new commit with those whose work it holds. */
export async function noteCopies(place: Place, made: Copies): Promise<void> {
  if (made.size === 0) return;
  const copies = await readCopies(place);
  const updates = [...made].flatMap(([copy, sources]) => {
    const originals = [...new Set(sources.flatMap((source) => copies.get(source) ?? source))];
    copies.set(copy, originals);
    return originals.map((original) => ['update', `${refsOf(place.team).copies}/${copy}/${original}`, original]);
  });
  await updateRefs(place.repository.git, updates);
}

/** A quick test, on which `isMerged` can be spared: only a commit that has another of the same origin can be held by it. */
export function hasTwin(copies: Copies, commit: string): boolean {
  const [original] = copies.get(commit) ?? [commit];
  return copies.entries().some(([copy, originals]) => copy !== commit && originals.includes(original as string));
}

/** The commits that `commit` has and `tip` has not, oldest first, each with whether `tip` holds its work all the same. */
export async function compare(
  place: Place,
  commit: string,
  tip: string,
  git: Git = place.repository.git,
): Promise<{ id: string; isHeld: boolean }[]> {
  const [copies, listing] = await Promise.all([
    readCopies(place),
    git(['rev-list', '--reverse', '--topo-order', '--left-right', `${commit}...${tip}`, '--']),
  ]);
  const originalsOf = (id: string): string[] => copies.get(id) ?? [id];
  const held = new Set(listing.match(/(?<=>)\w+/g)?.flatMap(originalsOf));
  return (listing.match(/(?<=<)\w+/g) ?? []).map((id) => ({
    id,
    isHeld: originalsOf(id).every((original) => held.has(original)),
  }));
}

/** Whether all the work of `commit` is in `tip`, as it is or as copies. `git` is one that has both. */
export async function isMerged(place: Place, commit: string, tip: string, git?: Git): Promise<boolean> {
  return (await compare(place, commit, tip, git)).every(({ isHeld }) => isHeld);
}

/** Notes that the user has added to a branch of the bot's, if they have, and gives its tip then. */
export async function pinAdditions(place: Place, branch: string): Promise<string | undefined> {
  const { git } = place.repository;
  const { work } = refsOf(place.team);
  const [tip, saved] = await Promise.all([commitAt(git, `refs/heads/${branch}`), commitAt(git, `${work}/${branch}`)]);
  if (!tip || tip === saved || (saved && (await isMerged(place, tip, saved)))) return undefined;
  await pin(place, tip);
  return tip;
}

/** Notes that a commit is no longer the bot's alone, so that it is never rewritten. */
export async function pin({ repository, team }: Place, commit: string): Promise<void> {
  await updateRefs(repository.git, [['update', `${refsOf(team).pinned}/${commit}`, commit]]);
}
