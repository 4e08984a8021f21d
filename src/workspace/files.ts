import { createHash } from 'node:crypto';
import {
  chmodSync,
  createReadStream,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  type Stats,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { attempt } from '../system/errors.ts';
import { isWithin, realPath } from '../system/real-path.ts';

/** Ends the name of something of the member's that the bot had to move out of git's way. */
export const MOVED_SUFFIX = '.teamlead-unsaved';

/** What is at `path` itself: a symlink is not followed. */
export function entryAt(path: string): Stats | undefined {
  return attempt(() => lstatSync(path));
}

/** Whether `path` gets to its place in `folder` without passing a symlink, which could lead a write anywhere. */
export function isDirect(folder: string, path: string): boolean {
  return realPath(path, folder).toLowerCase() === join(folder, path).toLowerCase();
}

export function isRealFolder(folder: string, path: string): boolean {
  return isDirect(folder, path) && entryAt(join(folder, path))?.isDirectory() === true;
}

export async function removeFolder(folder: string): Promise<void> {
  // Go, for one, leaves folders read-only.
  if (entryAt(folder)?.isDirectory()) await execa('/bin/chmod', ['-R', 'u+rwX', folder], { reject: false });
  if (existsSync(folder)) await rm(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** The files and links at or under `path` in `folder`, by their paths from `folder`. No link is followed. */
export function filesIn(folder: string, path: string, isSkipped: (path: string) => boolean = () => false): string[] {
  const entry = isSkipped(path) ? undefined : entryAt(join(folder, path));
  if (!entry?.isDirectory()) return entry?.isFile() || entry?.isSymbolicLink() ? [path] : [];
  // A member may have taken the permission away.
  if ((entry.mode & 0o700) !== 0o700) chmodSync(join(folder, path), entry.mode | 0o700);
  return readdirSync(join(folder, path)).flatMap((name) => filesIn(folder, join(path, name), isSkipped));
}

/** Whether a file can be put at `path`: no link, and no file, stands in the place of its folders. */
export function canHoldFile(folder: string, path: string): boolean {
  if (!isDirect(folder, dirname(path)) || entryAt(join(folder, path))?.isDirectory()) return false;
  return attempt(() => mkdirSync(join(folder, dirname(path)), { recursive: true }) ?? true) !== undefined;
}

export function moveFile(from: string, to: string, path: string, newPath = path): void {
  mkdirSync(dirname(join(to, newPath)), { recursive: true });
  renameSync(join(from, path), join(to, newPath));
}

/** A name for what has to move out of git's way. Git ignores it, so it counts among the member's unsaved files. */
export function freeName(folder: string, path: string): string {
  return entryAt(join(folder, path + MOVED_SUFFIX)) ? freeName(folder, `${path}-2`) : path + MOVED_SUFFIX;
}

export async function sha256(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest('hex');
}

/** Whether `path` is one of `places`, or lies in one. */
export function isAmong(places: string[], path: string): boolean {
  return places.some((place) => isWithin(place, path));
}
