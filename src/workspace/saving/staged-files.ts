import type { Clone } from '../clone.ts';
import type { Version } from '../flags/changed-files.ts';
import type { Git } from '../git.ts';

/** A file as the index or a commit has it. `before` is its object in the commit that this is compared with. */
export interface StagedFile extends Version {
  mode: string;
  bytes: number;
  before?: string;
}

const RAW = ['-z', '--raw', '--no-abbrev', '--no-renames'];
const DELETED = '000000';

/** What the index changes in the record's commit. */
export async function stagedFiles({ git, record }: Clone): Promise<StagedFile[]> {
  return parseRaw(git, await git(['diff-index', '--cached', ...RAW, record.commit, '--']));
}

/** What each commit in a range changes. `range` is as `revisions` gives it. */
export async function committedFiles(git: Git, range: string): Promise<StagedFile[]> {
  return parseRaw(git, await git(['log', '--format=', '-m', '--root', ...RAW, '--ignore-missing', '--stdin'], range));
}

async function parseRaw(git: Git, raw: string): Promise<StagedFile[]> {
  const entries = [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g)];
  const files = entries.map(([, oldMode, mode = '', before, id = '', path = '']) => ({
    ...{ path, id, mode },
    before: oldMode === DELETED ? undefined : before,
  }));
  const sizes = await sizesOf(
    git,
    files.filter(({ mode }) => mode !== DELETED).map(({ id }) => id),
  );
  return files.map((file) => ({ ...file, bytes: sizes.get(file.id) ?? 0 }));
}

/** The size of each of these objects that is a file's. */
export async function sizesOf(git: Git, ids: string[]): Promise<Map<string, number>> {
  const listing = ids.length === 0 ? '' : await git(['cat-file', '--batch-check'], ids.join('\n'));
  return new Map(listing.matchAll(/^(\w+) blob (\d+)$/gm).map(([, id = '', size]) => [id, Number(size)]));
}
