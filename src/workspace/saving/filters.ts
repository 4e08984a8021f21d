import type { Clone, Origin } from '../clone.ts';
import { entryAt } from '../files.ts';
import { listFiles, type Version } from '../flags/changed-files.ts';
import { type Git, nulSeparated } from '../git.ts';

const ENCRYPTS = /crypt|secret|sops|vault|^age/i;

/** The filter that the attributes name for each of these paths, where they name one. */
export async function filtersOf(git: Git, paths: string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const answers = (await git(['check-attr', '-z', '--stdin', 'filter'], nulSeparated(paths))).matchAll(
    /([^\0]+)\0filter\0([^\0]*)\0/g,
  );
  const named = answers.filter(([, , filter = '']) => !['unspecified', 'unset', 'set', ''].includes(filter));
  return new Map(named.map(([, path = '', filter = '']) => [path, filter]));
}

/**
 * The files that are in the clone as the member wrote them, where the owner's git would store something else. The
 * clone runs no filter but that of LFS, since a member can edit its attributes.
 */
export async function needingFilters(clone: Clone, files: Version[]): Promise<Version[]> {
  const { git, repository, settings, record } = clone;
  const paths = files.map(({ path }) => path);
  const [owners, clones] = await Promise.all([
    clone.owner?.filtersOf(paths) ?? filtersOf(repository.git, paths),
    filtersOf(git, paths),
  ]);
  const matters = (filter = 'lfs'): boolean =>
    filter !== 'lfs' && (settings.filters.has(filter) || ENCRYPTS.test(filter));
  const filtered = files.filter(({ path }) => matters(owners.get(path)) || matters(clones.get(path)));
  if (filtered.length === 0) return [];

  // A file that was only moved or copied has been through its filter already.
  const ids = new Set(filtered.map(({ id }) => id));
  const sources = [...(await listFiles(git, record.commit)).values()].filter(({ id }) => ids.has(id));
  const filters = await filtersOf(
    git,
    sources.map(({ path }) => path),
  );
  const stored = new Set(sources.filter(({ path }) => filters.has(path)).map(({ id }) => id));
  return filtered.filter(({ id }) => !stored.has(id));
}

/** Stores a file through the owner's own filter, and gives its object. If that cannot be done, it gives nothing. */
export async function storeFiltered(
  { repository, settings, owner }: Origin,
  path: string,
  file: string,
): Promise<string | undefined> {
  const { git } = repository;
  if (!entryAt(file)?.isFile()) return undefined;
  if (owner) return owner.storeFiltered(path, file);
  const filter = (await filtersOf(git, [path])).get(path);
  if (!filter || !settings.filters.has(filter)) return undefined;
  // Otherwise git stores the plain content when the filter fails.
  const required = ['-c', `filter.${filter}.required=true`];
  return git([...required, 'hash-object', '-w', '--stdin', `--path=${path}`], { file }).catch(() => undefined);
}
