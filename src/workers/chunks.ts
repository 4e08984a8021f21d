import { appendFile, open } from 'node:fs/promises';

/** Small enough that a slow line, busy with one chunk, still lets a heartbeat through in time. */
const CHUNK_BYTES = 512 * 1024;

export interface Chunk {
  /** In base64. */
  chunk: string;
  /** The offset of the next chunk. Unset after the last. */
  next?: number;
}

export async function readChunk(path: string, offset: number): Promise<Chunk> {
  await using file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK_BYTES), { position: offset });
  const end = offset + bytesRead;
  return { chunk: buffer.toString('base64', 0, bytesRead), next: end < (await file.stat()).size ? end : undefined };
}

export function appendChunk(path: string, chunk: string): Promise<void> {
  return appendFile(path, chunk, { encoding: 'base64', mode: 0o600 });
}
