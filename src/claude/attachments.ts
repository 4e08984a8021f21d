import { constants, existsSync } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Desk } from '../sandbox/places.ts';
import type { StoredFile } from '../team/records/values.ts';

/** Where a model finds a file that the user attached. Each upload has its own folder, so equal names do not clash. */
export function attachmentPath(desk: Desk, file: StoredFile): string {
  return join(desk.inbox, basename(dirname(file.path)), basename(file.path));
}

export async function bringAttachments(desk: Desk, files: StoredFile[]): Promise<void> {
  for (const file of files) {
    const path = attachmentPath(desk, file);
    await mkdir(dirname(path), { recursive: true });
    // The owner may have cleared out the uploads of a task that is then reopened.
    if (existsSync(file.path)) await copyFile(file.path, path, constants.COPYFILE_FICLONE);
  }
}

export function listAttachments(desk: Desk, files: StoredFile[]): string | undefined {
  return files.length > 0 ? ['Attached:', ...files.map((file) => attachmentPath(desk, file))].join('\n') : undefined;
}
