import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { within } from '../../core/parse-input.ts';
import type { Artifact } from '../../core/values.ts';
import { writeAccess } from '../../sandbox/spec.ts';
import { messageOf } from '../../system/errors.ts';
import { isWithin, realPath } from '../../system/real-path.ts';
import type { TaskSandbox } from './task-sandbox.ts';

type Source = Pick<TaskSandbox, 'spec' | 'files'>;

const LARGEST_BYTES = 1024 ** 3;

/** Copies the files that a report names out of the sandbox, which will be gone before the user looks. */
export async function keepArtifacts(named: string[], source: Source, folder: string): Promise<Artifact[]> {
  within('artifacts', named.length);
  const kept: Artifact[] = [];
  for (const name of new Set(named)) {
    within('noteLength', name.length);
    kept.push(
      /^https?:\/\//i.test(name) && URL.canParse(name)
        ? { url: new URL(name).href }
        : await keepFile(name, source, folder),
    );
  }
  return kept;
}

async function keepFile(name: string, source: Source, folder: string): Promise<Artifact> {
  await mkdir(folder, { recursive: true });
  const path = join(await mkdtemp(join(folder, '/')), basename(name));
  try {
    // Other readable files, such as those of a folder that the owner opened, are not the member's to post.
    const { workspace } = source.spec.folders;
    const isOwn = isWithin(workspace, realPath(name, workspace)) || writeAccess(source.spec, name) === 'inside';
    if (!isOwn) throw new Error(`${name} is outside the workspace`);
    return { name: basename(name), path, bytes: await (await source.files()).copyOut(name, path, LARGEST_BYTES) };
  } catch (error) {
    await rm(dirname(path), { recursive: true, force: true });
    const causes: Record<string, string> = {
      ENOENT: `${name} does not exist`,
      EFBIG: `${name} is over ${LARGEST_BYTES} bytes`,
    };
    const cause = causes[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new Error(
      `Artifact refused: ${cause}. An artifact is a file in your workspace or /tmp, or a URL. Report again.`,
    );
  }
}
