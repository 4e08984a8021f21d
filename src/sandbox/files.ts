import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { realPath } from '../system/real-path.ts';
import type { Connection } from './connection.ts';
import { accessTo } from './file-system.ts';
import { isPrivateName } from './private-files.ts';
import type { SandboxSpec } from './spec.ts';

const CHUNK_BYTES = 512 * 1024;

/** These act on plain files only, with a command's rights. A relative path starts at the workspace. */
export interface SandboxFiles {
  /** The first `maxBytes` of a file, and its whole size. */
  read(path: string, maxBytes: number): Promise<{ data: Buffer; size: number }>;
  /** The names in a folder that match, pattern by pattern (with `*` and `**`), up to a few hundred. Links are followed. */
  find(folder: string, patterns: string[]): Promise<string[]>;
  /** Copies a file to a path of the bot's and gives its size. A larger one fails with `EFBIG`, and leaves no copy. */
  copyOut(path: string, to: string, maxBytes: number): Promise<number>;
  /** Makes the file's folders, and keeps its mode. */
  write(path: string, data: Buffer | string): Promise<void>;
}

export function sandboxFiles(spec: SandboxSpec, connection: () => Promise<Connection>): SandboxFiles {
  /** With no sandbox to refuse a path, its rules are applied here. */
  function locate(path: string, need: 'read' | 'write'): string {
    const { workspace } = spec.folders;
    if (spec.confined) return isAbsolute(path) ? path : `${workspace}/${path}`;
    const real = realPath(path, workspace);
    const access = accessTo(spec.rules, real);
    if (access !== 'write' && (access !== need || isPrivateName(spec, real))) {
      throw fileError('EACCES', 'permission denied', path);
    }
    return real;
  }

  async function* chunksOf(path: string, maxBytes: number): AsyncGenerator<{ data: Buffer; size: number }> {
    const { call } = await connection();
    for (let offset = 0; ;) {
      const length = Math.min(CHUNK_BYTES, maxBytes - offset);
      const { base64, size } = await call('read', { path, offset, length });
      const data = Buffer.from(base64, 'base64').subarray(0, length);
      offset += data.length;
      yield { data, size: Math.max(size, offset) };
      if (data.length < length || offset >= maxBytes) return;
    }
  }

  return {
    async read(path, maxBytes) {
      const chunks = await Array.fromAsync(chunksOf(locate(path, 'read'), maxBytes));
      return { data: Buffer.concat(chunks.map(({ data }) => data)), size: chunks.at(-1)?.size ?? 0 };
    },
    async find(folder, patterns) {
      const input = { folder: locate(folder, 'read'), patterns };
      return (await (await connection()).call('find', input)).names;
    },
    async copyOut(path, to, maxBytes) {
      const from = locate(path, 'read');
      let copied = 0;
      async function* content(): AsyncGenerator<Buffer> {
        for await (const { data, size } of chunksOf(from, maxBytes)) {
          if (size > maxBytes) throw fileError('EFBIG', 'file too large', path);
          copied += data.length;
          yield data;
        }
      }
      const copy = createWriteStream(to);
      const closed = new Promise<void>((resolve) => copy.once('close', () => resolve()));
      await pipeline(content, copy).catch(async (error) => {
        await closed;
        await rm(to, { force: true });
        throw error;
      });
      return copied;
    },
    async write(path, data) {
      const input = { path: locate(path, 'write'), base64: Buffer.from(data).toString('base64') };
      await (await connection()).call('write', input);
    },
  };
}

function fileError(code: string, reason: string, path: string): Error {
  return Object.assign(new Error(`${code}: ${reason}, open '${path}'`), { code });
}
