import { UserError } from '../core/errors.ts';
import type { Diff } from '../core/ports.ts';
import type { Changes } from '../core/values.ts';
import type { Origin } from './clone.ts';
import { type Git, isAncestor, listRefs } from './git.ts';
import { compare } from './history/copies.ts';
import { refsOf } from './repository.ts';

type Range = Pick<Changes, 'start' | 'commit'>;

/** Plumbing, so that no diff driver or text conversion of the user's is run on a member's files. */
const DIFF = ['diff-tree', '-r', '--find-renames'];
/** Below what Discord takes as an attachment. */
const LONGEST_PATCH = 8 * 1024 * 1024;
const CONFLICT_MARKER = '^(<{7}|>{7}) ';

/** Measures `commit`, which is in the repository, from the point where it left the base whose tip is `tip`. */
export async function measure(origin: Origin, commit: string, tip: string): Promise<Changes> {
  const { git } = origin.repository;
  const fork = (await droppedStart(origin, commit, tip)) ?? (await git.ask(['merge-base', commit, tip]));
  if (!fork) throw new UserError({ code: 'unrelated-history', base: origin.team.base });
  const start = fork === tip ? fork : await pastLanded(origin, { start: fork, commit }, tip);
  const [files, remotes] = await Promise.all([changedFiles(git, { start, commit }), git(['remote'])]);
  const total = (kind: 'added' | 'removed'): number => files.reduce((sum, file) => sum + (file[kind] ?? 0), 0);
  return {
    start,
    commit,
    files: files.length,
    added: total('added'),
    removed: total('removed'),
    hasRemote: remotes !== '',
  };
}

/** The work may begin with commits that have since landed as copies, such as a predecessor's. It starts after them. */
async function pastLanded(origin: Origin, { start, commit }: Range, tip: string): Promise<string> {
  const commits = await compare(origin, commit, tip);
  const firstNew = commits.findIndex(({ isHeld }) => !isHeld);
  const last = (firstNew < 0 ? commits.at(-1) : commits[firstNew - 1])?.id;
  return last && (await isAncestor(origin.repository.git, start, last)) ? last : start;
}

/** The commit that the work started from, if the base has since been rewritten without it. */
export async function droppedStart(
  { repository, team }: Origin,
  commit: string,
  tip: string,
): Promise<string | undefined> {
  const dropped = await listRefs(repository.git, `--merged=${commit}`, `--no-merged=${tip}`, refsOf(team).bases);
  return dropped.size === 0 ? undefined : repository.git(['merge-base', commit, ...dropped.values()]);
}

export async function changedFiles(git: Git, { start, commit }: Range): Promise<Diff['files']> {
  // A rename gives two paths, the old one first.
  const entries = (await git([...DIFF, '-z', '--numstat', start, commit])).matchAll(
    /(\d+|-)\t(\d+|-)\t(?:\0[^\0]+\0)?([^\0]+)\0/g,
  );
  return [...entries].map(([, added, removed, path = '']) =>
    added === '-' ? { path } : { path, added: Number(added), removed: Number(removed) },
  );
}

export async function patchOf(git: Git, { start, commit }: Range): Promise<{ patch: string; isCut: boolean }> {
  const chunks: Buffer[] = [];
  let length = 0;
  // Git then takes a larger file for binary, and does not load it.
  const limit = ['-c', `core.bigFileThreshold=${LONGEST_PATCH}`];
  for await (const chunk of git.stream([...limit, ...DIFF, '--patch', start, commit])) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > LONGEST_PATCH) break;
  }
  const text = Buffer.concat(chunks).toString('utf8', 0, LONGEST_PATCH);
  // Half of a secret would not be masked, so only whole lines are given.
  return { patch: text.slice(0, text.lastIndexOf('\n') + 1), isCut: length > LONGEST_PATCH };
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
