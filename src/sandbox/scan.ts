import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { realPath } from '../system/real-path.ts';
import { accessTo, type FileRule, rulesFor } from './file-rules.ts';
import { isPrivateName } from './private-files.ts';
import type { SandboxSpec } from './spec.ts';

/** A data set may hold millions of files, so the search of an opened folder stops here, having gone level by level. */
const MOST_ENTRIES = 20_000;

/** The spec's rules, and what has to be hidden in the readable folders as they are now. */
export async function rulesAtLaunch(spec: SandboxSpec, runFolder: string): Promise<FileRule[]> {
  const found = await Promise.all([boundSockets(), ...spec.opened.map((folder) => privateEntries(spec, folder))]);
  const exposed = found.flat().filter((path) => accessTo(spec.rules, path) === 'read');
  return [...spec.rules, ...rulesFor('hidden', exposed), ...rulesFor('read', [runFolder])];
}

/** A read-only mount does not stop a connection to a socket. On macOS, which has no such list, the profile does. */
async function boundSockets(): Promise<string[]> {
  const table = await readFile('/proc/net/unix', 'utf8').catch(() => '');
  return [...new Set(table.match(/(?<=\d )\/.*/g))].map((path) => realPath(path));
}

async function privateEntries(spec: SandboxSpec, root: string): Promise<string[]> {
  const found: string[] = [];
  const folders = [root];
  let seen = 0;
  for (const folder of folders) {
    if (seen > MOST_ENTRIES) break;
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      seen += 1;
      const path = join(folder, entry.name);
      if (entry.isSocket() || entry.isFIFO() || isPrivateName(spec, path)) found.push(realPath(path));
      else if (entry.isDirectory() && !['node_modules', 'objects'].includes(entry.name)) folders.push(path);
    }
  }
  return found;
}
