import { hash } from 'node:crypto';
import { readlink } from 'node:fs/promises';
import { entryAt, sha256 } from '../files.ts';

/** Above this, a file counts as changed whenever it was written to. */
const LARGEST_HASHED = 64 * 1024 * 1024;

/** Tells later whether a file is still as it was: its size and time, then a hash of its content. */
export async function fingerprintOf(file: string): Promise<string> {
  return `${stampOf(file)} ${await contentOf(file)}`;
}

export async function hasFingerprint(file: string, fingerprint: string | undefined): Promise<boolean> {
  if (fingerprint === undefined) return false;
  const [stamp, content] = fingerprint.split(' ');
  return stamp === stampOf(file) || content === (await contentOf(file));
}

export async function isSameContent(one: string, other: string): Promise<boolean> {
  const [entry, otherEntry] = [entryAt(one), entryAt(other)];
  if (!entry || entry.size !== otherEntry?.size) return false;
  return (await contentOf(one, Infinity)) === (await contentOf(other, Infinity));
}

function stampOf(file: string): string {
  const entry = entryAt(file);
  return entry ? `${entry.size}:${entry.mtimeMs}` : 'none';
}

async function contentOf(file: string, largest = LARGEST_HASHED): Promise<string> {
  const entry = entryAt(file);
  if (entry?.isSymbolicLink()) return hash('sha256', await readlink(file));
  return entry?.isFile() && entry.size <= largest ? sha256(file).catch(() => stampOf(file)) : stampOf(file);
}
