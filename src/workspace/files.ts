import { existsSync, lstatSync, type Stats } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { attempt } from '../system/errors.ts';
import { realPath } from '../system/real-path.ts';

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
