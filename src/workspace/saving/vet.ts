import type { Task } from '../../core/tasks/record.ts';
import { type Clone, projectTips } from '../clone.ts';
import { isAmong } from '../files.ts';
import type { Version } from '../flags/changed-files.ts';
import { revisions } from '../git.ts';
import { needingFilters } from './filters.ts';
import { withSecrets } from './find-secrets.ts';
import { committedFiles, type StagedFile, sizesOf } from './staged-files.ts';
import { isProvided } from './unsaved-files.ts';

export const LARGEST_FILE = 20 * 1024 * 1024;

/** `provided`: it is not the member's work at all. */
export type Objection = 'secret' | 'large' | 'filter' | 'artifact' | 'provided';

/** What the member has said of its files. */
export type Wishes = Pick<Task['git'], 'artifacts' | 'insisted'>;

/** Whether these commits, with all that they bring along, may go into the user's repository as they are. */
export async function isFitHistory(clone: Clone, tips: string[], wishes: Wishes): Promise<boolean> {
  const { git, secrets, record } = clone;
  const range = revisions(tips, [record.commit, ...(await projectTips(clone))]);
  const [files, messages] = await Promise.all([
    committedFiles(git, range),
    git(['log', '--format=%B', '--ignore-missing', '--stdin'], range),
  ]);
  return secrets.find(messages).length === 0 && (await vet(clone, files, wishes)).size === 0;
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
