import { UserError } from '../core/errors.ts';
import type { Changes } from '../core/values.ts';
import type { Origin } from './clone.ts';
import { type Git, isAncestor, listRefs } from './git.ts';
import { compare } from './history/copies.ts';
import { type Place, refsOf } from './repository.ts';

type Range = Pick<Changes, 'start' | 'commit'>;

const CONFLICT_MARKER = '^(<{7}|>{7}) ';

/** Measures `commit`, which is in the repository, from the point where it left the base whose tip is `tip`. */
export async function measure(origin: Origin, commit: string, tip: string): Promise<Changes> {
  const { git } = origin.repository;
  const start = await startOf(origin, commit, tip);
  if (!start) throw new UserError({ code: 'unrelated-history', base: origin.team.base });
  // Plumbing, so that no diff driver or text conversion of the user's is run on a member's files.
  const [counts, remotes] = await Promise.all([
    git(['diff-tree', '-r', '-M', '--numstat', start, commit]),
    git(['remote']),
  ]);
  const files = [...counts.matchAll(/^(?<added>\d+|-)\t(?<removed>\d+|-)\t/gm)];
  // A binary file has dashes in place of counts.
  const total = (kind: 'added' | 'removed'): number =>
    files.reduce((sum, { groups }) => sum + (Number(groups?.[kind]) || 0), 0);
  return {
    start,
    commit,
    files: files.length,
    added: total('added'),
    removed: total('removed'),
    hasRemote: remotes !== '',
  };
}

/** Where the work in `commit` begins, for a base whose tip is `tip`. Unset if they have no history in common. */
export async function startOf(place: Place, commit: string, tip: string): Promise<string | undefined> {
  const fork =
    (await droppedStart(place, commit, tip)) ?? (await place.repository.git.ask(['merge-base', commit, tip]));
  return !fork || fork === tip ? fork : pastLanded(place, { start: fork, commit }, tip);
}

/** The work may begin with commits that have since landed as copies, such as a predecessor's. It starts after them. */
async function pastLanded(place: Place, { start, commit }: Range, tip: string): Promise<string> {
  const commits = await compare(place, commit, tip);
  const firstNew = commits.findIndex(({ isHeld }) => !isHeld);
  const last = (firstNew < 0 ? commits.at(-1) : commits[firstNew - 1])?.id;
  return last && (await isAncestor(place.repository.git, start, last)) ? last : start;
}

/** The commit that the work started from, if the base has since been rewritten without it. */
export async function droppedStart(
  { repository, team }: Place,
  commit: string,
  tip: string,
): Promise<string | undefined> {
  const dropped = await listRefs(repository.git, `--merged=${commit}`, `--no-merged=${tip}`, refsOf(team).bases);
  return dropped.size === 0 ? undefined : repository.git(['merge-base', commit, ...dropped.values()]);
}

/** Files with conflict markers that they did not have at the start. */
export async function filesWithMarkers(git: Git, { start, commit }: Range): Promise<string[]> {
  const touched = await git.list(['diff-tree', '-r', '-z', '--name-only', `-G${CONFLICT_MARKER}`, start, commit]);
  if (touched.length === 0) return [];
  const markedIn = async (version: string): Promise<string[]> => {
    const found = await git.ask(['grep', '-z', '-l', '--no-color', '-E', CONFLICT_MARKER, version, '--', ...touched]);
    return touched.filter((path) => found?.includes(`${version}:${path}\0`));
  };
  const [before, after] = await Promise.all([markedIn(start), markedIn(commit)]);
  return after.filter((path) => !before.includes(path));
}
