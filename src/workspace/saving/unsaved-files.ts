import { basename, join } from 'node:path';
import type { Task } from '../../core/tasks/record.ts';
import type { Leftover } from '../../core/tasks/result.ts';
import { realPath } from '../../system/real-path.ts';
import { type Clone, remember } from '../clone.ts';
import { entryAt, isAmong } from '../files.ts';
import { changedInSubmodules } from '../submodules.ts';
import { fingerprintOf, hasFingerprint, isSameContent } from './fingerprints.ts';
import { madeFilesIn } from './generated.ts';

/** The paths at which the workspace differs from its index, but for ignored dependencies and build output. */
export async function uncommittedFiles({ git, folders: { workspace } }: Clone): Promise<string[]> {
  const [visible, ignored] = await Promise.all([
    git.list(['ls-files', '-z', '--modified', '--others', '--exclude-standard']),
    git.list(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']),
  ]);
  const folders = visible.filter((path) => path.endsWith('/'));
  return [
    ...new Set([
      ...visible.filter((path) => !path.endsWith('/') && !entryAt(join(workspace, path))?.isDirectory()),
      ...[...folders, ...ignored].flatMap((path) => madeFilesIn(workspace, path.replace(/\/$/, ''))),
    ]),
  ];
}

/** Runs something that is not the member's work, and notes what it leaves in the workspace as provided. */
export async function noteProvided<T>(clone: Clone, run: () => Promise<T>): Promise<T> {
  const look = async (): Promise<Map<string, string>> => {
    const paths = [...(await uncommittedFiles(clone)), ...(await changedInSubmodules(clone))];
    const found = new Map<string, string>();
    for (const path of paths.filter((path) => !isAmong(clone.record.copied, path))) {
      found.set(path, await fingerprintOf(join(clone.folders.workspace, path)));
    }
    return found;
  };
  const before = await look();
  const result = await run();
  const made = [...(await look())].filter(([path, fingerprint]) => before.get(path) !== fingerprint);
  // A file that held the member's edits still does, whatever has been added to it.
  const isMembers = (path: string): boolean => before.has(path) && !Object.hasOwn(clone.record.provided, path);
  provide(
    clone,
    made.filter(([path]) => !isMembers(path)),
  );
  return result;
}

export function provide(clone: Clone, fingerprints: [path: string, fingerprint: string][]): void {
  remember(clone, { provided: { ...clone.record.provided, ...Object.fromEntries(fingerprints) } });
}

export function isProvided({ folders, record }: Clone, path: string): Promise<boolean> {
  const fingerprint = Object.hasOwn(record.provided, path) ? record.provided[path] : undefined;
  return hasFingerprint(join(folders.workspace, path), fingerprint);
}

/** The files that the member made or changed, and that only the clone has. Its work must have been committed. */
export async function unsavedFiles(clone: Clone): Promise<Leftover[]> {
  const { folders, record, repository } = clone;
  const [own, inSubmodules] = await Promise.all([uncommittedFiles(clone), changedInSubmodules(clone)]);
  const withheld = new Map(Object.entries(record.withheld));
  const all = [
    ...own.map((name): Leftover => ({ name, kind: withheld.get(name) ?? 'ignored' })),
    ...inSubmodules.map((name): Leftover => ({ name, kind: 'submodule' })),
  ];
  const unsaved: Leftover[] = [];
  for (const file of all) {
    const path = join(folders.workspace, file.name);
    if (!entryAt(path) || (await isProvided(clone, file.name))) continue;
    if (isAmong(record.copied, file.name) && (await isSameContent(path, realPath(file.name, repository.path))))
      continue;
    unsaved.push(file);
  }
  return unsaved;
}

/** Leaves out the files of which the task's last report has a copy, since its outcome shows those. */
export async function withoutArtifacts(clone: Clone, { git, report }: Task, files: Leftover[]): Promise<Leftover[]> {
  const copies = (report?.artifacts ?? []).filter((artifact) => 'path' in artifact);
  const rest: Leftover[] = [];
  for (const file of files) {
    const copy = git.artifacts.includes(file.name) && copies.find(({ name }) => name === basename(file.name));
    if (!copy || !(await isSameContent(copy.path, join(clone.folders.workspace, file.name)))) rest.push(file);
  }
  return rest;
}
