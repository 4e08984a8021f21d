import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import pRetry from 'p-retry';
import { UserError } from '../../core/errors.ts';
import { MINUTE } from '../../core/limits.ts';
import { within } from '../../core/parse-input.ts';
import type { StoredFile } from '../../core/values.ts';
import type { Services } from './context.ts';

const DOWNLOAD_MS = 2 * MINUTE;
/** In characters. Each takes up to four bytes, and a file name may have 255 bytes. */
const NAME_LENGTH = 60;

/** An attachment, or text that is too long to be passed on as text. */
export type IncomingFile = { id: string; name: string; size: number } & ({ url: string } | { data: Buffer });

type Storage = Pick<Services, 'uploadsFolder' | 'logger'>;

/** Downloads attachments at once, since their links expire, and removes them again if `use` throws. */
export async function withUploads<T>(
  attachments: IncomingFile[],
  storage: Storage,
  use: (files: StoredFile[]) => Promise<T>,
): Promise<T> {
  within('attachments', attachments.length);
  for (const { size } of attachments) within('attachmentBytes', size);
  try {
    const files: StoredFile[] = [];
    for (const attachment of attachments) files.push(await download(attachment, storage));
    return await use(files);
  } catch (error) {
    await Promise.all(attachments.map((file) => rm(folderOf(file, storage), { recursive: true, force: true })));
    throw error;
  }
}

export async function fetchAttachment(url: string): Promise<Response> {
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_MS) });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response;
}

/** Keeps the end, where the extension is. */
export function safeFileName(name: string): string {
  const safe = [...name.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '_')].slice(-NAME_LENGTH).join('');
  return safe.replace(/^[.-]+/, '_') || 'file';
}

async function download(attachment: IncomingFile, storage: Storage): Promise<StoredFile> {
  const name = safeFileName(attachment.name);
  const folder = folderOf(attachment, storage);
  const path = join(folder, name);
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const bytes = await pRetry(() => save(attachment, path), { retries: 2, minTimeout: 200 });
    return { name, path, bytes };
  } catch (error) {
    storage.logger.warn({ err: error, name }, 'could not download an attachment');
    throw new UserError({ code: 'download-failed', name }, error);
  }
}

async function save(incoming: IncomingFile, path: string): Promise<number> {
  const source = 'url' in incoming ? await fetchAttachment(incoming.url) : new Response(incoming.data);
  const file = createWriteStream(path, { mode: 0o600, flush: true });
  await pipeline(source.body ?? [], file);
  return file.bytesWritten;
}

function folderOf({ id }: IncomingFile, { uploadsFolder }: Storage): string {
  return join(uploadsFolder, safeFileName(id));
}
