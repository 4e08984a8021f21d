import { constants, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { type FileHandle, glob, mkdir, open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { attempt } from '../../system/errors.ts';
import type { PrivateHome } from '../home.ts';
import type { Inputs, Output } from '../protocol.ts';

const MOST_FOUND = 300;

export async function read({ path, offset, length }: Inputs['read']): Promise<Output<'read'>> {
  await using file = await openPlain(path, constants.O_RDONLY);
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, offset);
  return { base64: buffer.toString('base64', 0, bytesRead), size: (await file.stat()).size };
}

export async function find({ folder, patterns }: Inputs['find']): Promise<Output<'find'>> {
  const names: string[] = [];
  for (const pattern of patterns) {
    // Most folders have no match, and this look is far quicker than a search.
    if (!existsSync(join(folder, pattern.replace(/\*.*/, '')))) continue;
    const found: string[] = [];
    for await (const name of glob(pattern, { cwd: folder, followSymlinks: true })) {
      if (found.push(name) >= MOST_FOUND) break;
    }
    names.push(...found.sort());
  }
  return { names: names.slice(0, MOST_FOUND) };
}

export async function write({ path, base64 }: Inputs['write']): Promise<Output<'write'>> {
  const create = (): Promise<FileHandle> => openPlain(path, constants.O_WRONLY | constants.O_CREAT);
  await using file = await create().catch(async (error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    await mkdir(dirname(path), { recursive: true });
    return create();
  });
  await file.truncate();
  await file.writeFile(Buffer.from(base64, 'base64'));
  return {};
}

/** It does not wait for the other end of a FIFO, and judges the file that it opened rather than the name. */
async function openPlain(path: string, flags: number): Promise<FileHandle> {
  const file = await open(path, flags | constants.O_NONBLOCK | constants.O_NOCTTY);
  const stats = await file.stat();
  if (stats.isFile()) return file;
  await file.close();
  const code = stats.isDirectory() ? 'EISDIR' : 'EINVAL';
  throw Object.assign(new Error(`${code}: not a plain file, open '${path}'`), { code });
}

/** Whatever is there already stays, since the member may have changed it. */
export function fillHome({ folder, files, links }: PrivateHome): void {
  function add(name: string, create: (path: string) => void): void {
    attempt(() => {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      create(join(folder, name));
    });
  }
  for (const [name, text] of Object.entries(files)) add(name, (path) => writeFileSync(path, text, { flag: 'wx' }));
  for (const [name, target] of Object.entries(links)) add(name, (path) => symlinkSync(target, path));
}
