import { chmodSync, mkdirSync, statSync } from 'node:fs';
import type { Paths } from '../system/paths.ts';
import { isWithin } from '../system/real-path.ts';
import { explainError, Misconfigured } from './failure.ts';
import { words } from './words.ts';

/** Marks a folder that all users share, such as `/tmp`. */
const STICKY = 0o1000;

/** It holds conversations, clones and the control socket, so it is closed to all but the owner. */
export function prepareDataFolder({ data, home }: Paths): void {
  try {
    mkdirSync(data, { recursive: true, mode: 0o700 });
    if (statSync(data).mode & STICKY || isWithin(data, home)) throw new Error(words.settings.folderInUse);
    chmodSync(data, 0o700);
  } catch (error) {
    throw new Misconfigured(words.settings.dataUnusable(data, explainError(error)));
  }
}
