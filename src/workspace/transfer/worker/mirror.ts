import { hash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../../system/errors.ts';
import { cloneConfig, type GitSettings } from '../../git-settings.ts';
import { refsOf, type WorkspaceContext } from '../../repository.ts';
import { type Description, type Refs, type RemoteJob, taskIdOf } from '../protocol.ts';

/**
 * A task's stand-in for its project. It has refs of its own, which hold still while its job runs. Its objects are in a
 * store that all of the project's tasks share.
 */
export interface Mirror {
  /** The folder of all that is here for the task alone. */
  root: string;
  /** The repository. Of files it has only the team's `copy` ones. */
  path: string;
  store: string;
}

/** A description with none of its refs left out. */
export type FullDescription = Description & { shared: { refs: Refs } };

export function mirrorFolders({ paths }: WorkspaceContext): { tasks: string; stores: string } {
  return { tasks: join(paths.data, 'mirrors', 'tasks'), stores: join(paths.data, 'mirrors', 'stores') };
}

export function mirrorOf(context: WorkspaceContext, job: RemoteJob): Mirror {
  const { tasks, stores } = mirrorFolders(context);
  const root = join(tasks, encodeURIComponent(taskIdOf(job)));
  const store = join(stores, hash('sha256', job.team.project?.path ?? job.team.id).slice(0, 16));
  return { root, path: join(root, 'project'), store };
}

/** What the bot last said to the mirror or the store in this folder. */
export function readDescription(folder: string): FullDescription | undefined {
  return attempt(() => JSON.parse(readFileSync(join(folder, 'description.json'), 'utf8')));
}

export function writeDescription(folder: string, description: FullDescription): void {
  replaceFile(join(folder, 'description.json'), JSON.stringify(description));
}

export function settingsOf({ settings }: Description): GitSettings {
  return { ...settings, filters: new Set(settings.filters), promisor: undefined };
}

/** Every object that the bot has said it holds, with its history. */
export function tipsOf({ refs, shared, commits }: FullDescription): string[] {
  return [...new Set([...refs, ...shared.refs].map(([, object]) => object).concat(commits))];
}

/** Writes what `git init` would, without the process. `HEAD` is on no branch that could then be taken for checked out. */
export function writeRepository(path: string, description: FullDescription, objects?: string): void {
  const folder = join(path, '.git');
  mkdirSync(join(folder, 'refs'), { recursive: true });
  if (!objects) mkdirSync(join(folder, 'objects'), { recursive: true });
  else if (!existsSync(join(folder, 'objects'))) symlinkSync(objects, join(folder, 'objects'));
  replaceFile(join(folder, 'config'), cloneConfig(settingsOf(description), tipsOf(description)[0] ?? ''));
  replaceFile(join(folder, 'HEAD'), 'ref: refs/mirror/unborn\n');
}

/** Gives the mirror the bot's refs in place of its own, but for the notes of copies, which may not have been sent yet. */
export function writeRefs({ path }: Mirror, team: { id: string }, { refs, shared, shallow }: FullDescription): void {
  const folder = join(path, '.git');
  const { all, copies } = refsOf(team);
  for (const name of attempt(() => readdirSync(join(folder, all))) ?? []) {
    if (`${all}/${name}` !== copies) rmSync(join(folder, all, name), { recursive: true });
  }
  replaceFile(join(folder, 'packed-refs'), [...refs, ...shared.refs].map(([name, id]) => `${id} ${name}\n`).join(''));
  if (shallow.length > 0) replaceFile(join(folder, 'shallow'), `${shallow.join('\n')}\n`);
  else rmSync(join(folder, 'shallow'), { force: true });
}

function replaceFile(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, text);
  renameSync(`${path}.new`, path);
}
