import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../system/errors.ts';
import type { Paths } from '../../system/paths.ts';
import { type Identity, identity } from '../../workers/protocol.ts';
import { version } from '../terminal.ts';

const ID_FILE = 'id';

/** Unset until the data folder has been used with a queue. */
export function folderId({ data }: Paths): string | undefined {
  return attempt(() => identity.shape.folder.parse(readFileSync(join(data, ID_FILE), 'utf8')));
}

/** Readies the data folder for the queue, and says who this process is there. Call it while holding the folder's lock. */
export function prepareForQueue(paths: Paths, name: string): Identity {
  const known = folderId(paths);
  const folder = known ?? randomUUID();
  if (!known) writeFileSync(join(paths.data, ID_FILE), folder, { flush: true });
  rmSync(paths.parcels, { recursive: true, force: true });
  mkdirSync(paths.parcels);
  return { name, version: exactVersion(), folder, boot: randomUUID() };
}

export function exactVersion(): string {
  return `${version()}+${import.meta.sourceDigest}`;
}

declare global {
  interface ImportMeta {
    /** Set by the build. */
    sourceDigest: string;
  }
}
