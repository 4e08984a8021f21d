import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { aborted } from 'node:util';
import PQueue from 'p-queue';
import type { AskBot, Parcel } from '../../core/machines/ports.ts';
import { appendChunk, type Chunk, readChunk } from '../chunks.ts';
import type { Request } from '../protocol.ts';
import type { Connection } from './connection.ts';

/** Gives each run its way to ask the bot. Files arrive in `folder`. */
export function createCourier(connection: Connection, folder: string): (run: string) => AskBot {
  // One chunk at a time for all jobs together, which bounds what Valkey holds and what a heartbeat waits behind.
  const line = new PQueue({ concurrency: 1 });

  return (run) => async (request, signal) => {
    const carry = <Answer>(part: Request): Promise<Answer> => line.add(() => connection.call<Answer>(part), { signal });

    async function upload(path: string): Promise<string> {
      const file = randomUUID();
      for (let offset: number | undefined = 0; offset !== undefined;) {
        const { chunk, next }: Chunk = await readChunk(path, offset);
        await carry({ kind: 'put', run, file, chunk });
        offset = next;
      }
      return file;
    }

    async function download(file: string): Promise<string> {
      const path = join(folder, randomUUID());
      await using onFailure = new AsyncDisposableStack();
      onFailure.defer(() => rm(path, { force: true }));
      for (let offset: number | undefined = 0; offset !== undefined;) {
        const { chunk, next }: Chunk = await carry({ kind: 'get', run, file, offset });
        await appendChunk(path, chunk);
        offset = next;
      }
      onFailure.move();
      return path;
    }

    const sent = request.file && (await upload(request.file));
    signal.throwIfAborted();
    const asking = connection.call<Parcel>({ kind: 'ask', run, data: request.data, file: sent });
    await Promise.race([asking, aborted(signal, asking)]);
    signal.throwIfAborted();
    const { data, file } = await asking;
    return { data, file: file && (await download(file)) };
  };
}
