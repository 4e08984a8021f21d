import type { Task } from '../../core/tasks/record.ts';
import type { Clone } from '../clone.ts';
import { projectTips } from '../clone.ts';
import { isAmong } from '../files.ts';
import type { Version } from '../flags/changed-files.ts';
import type { Git } from '../git.ts';
import { revisions } from '../git.ts';
import { needingFilters } from './filters.ts';
import { withSecrets } from './find-secrets.ts';
import { isProvided } from './unsaved-files.ts';
export const LARGEST_FILE = 20 * 1024 * 1024;

/** A file as the index or a commit has it. `before` is its object in the commit that this is compared with. */
export interface StagedFile extends Version {
  mode: string;
  bytes: number;
  before?: string;
}

/** `provided`: it is not the member's work at all. */
export type Objection = 'secret' | 'large' | 'filter' | 'artifact' | 'provided';

/** What the member has said of its files. */
export type Wishes = Pick<Task['git'], 'artifacts' | 'insisted'>;

const RAW = ['-z', '--raw', '--no-abbrev', '--no-renames'];
const DELETED = '000000';

/** What the index changes in the record's commit. */
export async function stagedFiles({ git, record }: Clone): Promise<StagedFile[]> {
  return parseRaw(git, await git(['diff-index', '--cached', ...RAW, record.commit, '--']));
}

/** Whether these commits, with all that they bring along, may go into the user's repository as they are. */
export async function isFitHistory(clone: Clone, tips: string[], wishes: Wishes): Promise<boolean> {
  const { git, secrets, record } = clone;
  const range = revisions(tips, [record.commit, ...(await projectTips(clone))]);
  const [raw, messages] = await Promise.all([
    git(['log', '--format=', '-m', '--root', ...RAW, '--ignore-missing', '--stdin'], range),
    git(['log', '--format=%B', '--ignore-missing', '--stdin'], range),
  ]);
  return secrets.find(messages).length === 0 && (await vet(clone, await parseRaw(git, raw), wishes)).size === 0;
}

/** The files that do not belong in a commit as they are, by path. The member may insist on all but a secret. */
export async function vet(
  clone: Clone,
  files: StagedFile[],
  { artifacts, insisted }: Wishes,
): Promise<Map<string, Objection>> {
  const objections = new Map<string, Objection>();
  const isWanted = (path: string): boolean => isAmong(insisted, path);
  for (const { path } of files) {
    const isOthers = isAmong(clone.record.copied, path) || (!isWanted(path) && (await isProvided(clone, path)));
    if (isOthers) objections.set(path, 'provided');
  }
  const rest = (): StagedFile[] => files.filter(({ path, mode }) => mode.startsWith('100') && !objections.has(path));
  const object = (kind: Objection, found: Version[]): void => {
    for (const { path } of found) objections.set(path, kind);
  };

  const large = rest().filter(({ path, bytes }) => bytes > LARGEST_FILE && !isWanted(path));
  const sizesBefore = await sizesOf(
    clone.git,
    large.flatMap(({ before }) => before ?? []),
  );
  object(
    'large',
    large.filter(({ before = '' }) => (sizesBefore.get(before) ?? 0) <= LARGEST_FILE),
  );
  object('filter', await needingFilters(clone, rest()));
  object('secret', await withSecrets(clone, rest()));
  object(
    'artifact',
    rest().filter(({ path, before }) => !before && artifacts.includes(path) && !isWanted(path)),
  );
  return objections;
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
