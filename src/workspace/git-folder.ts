import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { linesOf, sharedGitFolder } from '../system/git-layout.ts';
import { realPath } from '../system/real-path.ts';
import { entryAt } from './files.ts';
import { cloneConfig, type GitSettings } from './git-settings.ts';

/** All that decides how git behaves in a clone. */
export interface Blueprint {
  /** The repository whose objects are borrowed. Nothing is copied, and nothing is hard-linked. */
  lender: string;
  settings: GitSettings;
  branch: string;
  commit: string;
  /** Paths that are never to be committed. */
  copied: string[];
}

/** What git would run, or be led elsewhere by. */
const STEERING = ['config', 'config.worktree', 'commondir', 'hooks', 'info', 'shallow', 'objects/info', 'rr-cache'];

const VALID_HEAD = /^(ref: refs\/|[0-9a-f]{40})/;

/** Writes what `git clone --shared` would, without the four processes that it takes. */
export function writeGitFolder(folder: string, blueprint: Blueprint, otherRefs = new Map<string, string>()): void {
  const head = `refs/heads/${blueprint.branch}`;
  const refs = [...new Map(otherRefs).set(head, blueprint.commit)];
  write(folder, 'HEAD', [`ref: ${head}`]);
  write(
    folder,
    'packed-refs',
    refs.map(([name, object]) => `${object} ${name}`),
  );
  writeSteering(folder, blueprint);
}

/**
 * Makes a `.git` that a member has had its hands on safe to run git in: only data is left of what was there, and
 * the rest is written anew. One that was removed or replaced starts again at the blueprint's commit.
 */
export function sanitizeGitFolder(folder: string, blueprint: Blueprint): void {
  if (!entryAt(folder)?.isDirectory()) {
    rmSync(folder, { force: true });
    writeGitFolder(folder, blueprint);
    return;
  }
  removeLinksAndLocks(folder, join(folder, 'objects'));
  if (!VALID_HEAD.test(linesOf(join(folder, 'HEAD')).join())) {
    rmSync(join(folder, 'HEAD'), { recursive: true, force: true });
    write(folder, 'HEAD', [`ref: refs/heads/${blueprint.branch}`]);
  }
  for (const name of STEERING) rmSync(join(folder, name), { recursive: true, force: true });
  writeSteering(folder, blueprint);
}

/** Ignore patterns that match exactly these paths. */
export function patternsFor(paths: string[]): string[] {
  return paths.map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`);
}

function writeSteering(folder: string, { lender, settings, commit, copied }: Blueprint): void {
  const source = sharedGitFolder(lender);
  const shallow = linesOf(join(source, 'shallow'));
  for (const name of ['hooks', 'refs/heads']) mkdirSync(join(folder, name), { recursive: true });
  write(folder, 'config', [cloneConfig(settings, commit)]);
  write(folder, 'objects/info/alternates', [realPath('objects', source)]);
  write(folder, 'info/exclude', [...settings.ignored, ...patternsFor(copied)]);
  if (shallow.length > 0) write(folder, 'shallow', shallow);
}

/** A link would carry git's reads and writes out of the clone. Objects are never written to, so may be hard-linked. */
function removeLinksAndLocks(folder: string, objects: string): void {
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const entry = entryAt(path);
    const isData = entry?.isFile() && !name.endsWith('.lock') && (entry.nlink === 1 || path.startsWith(`${objects}/`));
    if (entry?.isDirectory()) removeLinksAndLocks(path, objects);
    else if (!isData) rmSync(path, { force: true });
  }
}

function write(folder: string, name: string, lines: string[]): void {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), `${lines.join('\n')}\n`);
}
