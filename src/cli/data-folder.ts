import { chmodSync, mkdirSync } from 'node:fs';
import { Misconfigured, messageOf } from './failure.ts';
import { words } from './words.ts';

/** It holds conversations, clones and the control socket, so it is the owner's alone. */
export function prepareDataFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    chmodSync(folder, 0o700);
  } catch (error) {
    throw new Misconfigured(words.settings.dataUnusable(folder, messageOf(error)));
  }
}
