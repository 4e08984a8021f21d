import { createWriteStream } from 'node:fs';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { within } from '../../core/parse-input.ts';

import type { Artifact } from '../../core/values.ts';
import { openInside } from '../claude/workspace-files.ts';

const LARGEST_BYTES = 1024 ** 3;

/** Copies the files that a report names out of the clone, which will be gone before the user looks. */
export async function keepArtifacts(named: string[], workspace: string, folder: string): Promise<Artifact[]> {
  within('artifacts', named.length);
  const kept: Artifact[] = [];
  for (const name of new Set(named)) {
    within('noteLength', name.length);
    kept.push(
      /^https?:\/\//i.test(name) && URL.canParse(name)
        ? { url: new URL(name).href }
        : await keepFile(name, workspace, folder),
    );
  }
  return kept;
}

async function keepFile(name: string, workspace: string, folder: string): Promise<Artifact> {
  const file = await openInside(workspace, name).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'ENOENT' ? `${name} does not exist` : error.message;
    throw new Error(`Artifact refused: ${cause}. An artifact is a file in your workspace, or a URL. Report again.`);
  });
  try {
    const { size } = await file.stat();
    if (size > LARGEST_BYTES)
      throw new Error(`Artifact refused: ${name} is over ${LARGEST_BYTES} bytes. Report again without it.`);
    await mkdir(folder, { recursive: true });
    const path = join(await mkdtemp(join(folder, '/')), basename(name));
    await pipeline(file.createReadStream({ end: size, autoClose: false }), createWriteStream(path));
    return { name: basename(name), path, bytes: size };
  } finally {
    await file.close();
  }
}
