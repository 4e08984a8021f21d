import { createHash } from 'node:crypto';
import { rmSync, symlinkSync } from 'node:fs';

/** Given a temporary folder whose path is too long for a socket, Claude Code falls back on one that all its sessions share. */
export function linkShortly(folder: string): string {
  removeShortLink(folder);
  symlinkSync(folder, linkTo(folder));
  return linkTo(folder);
}

export function removeShortLink(folder: string): void {
  rmSync(linkTo(folder), { force: true });
}

/** Named after the folder, so that a link left by a bot that was killed can be found again. */
function linkTo(folder: string): string {
  return `/tmp/teamlead-${createHash('sha256').update(folder).digest('hex').slice(0, 12)}`;
}
