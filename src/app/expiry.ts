import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { transcriptFolder } from '../agents/claude/provider.ts';
import type { AgentDeps } from '../agents/deps.ts';
import { DAY, DELAYS, MINUTE } from '../core/limits.ts';
import { isTaskId } from '../core/tasks/queries.ts';
import { entryAt, filesIn, MOVED_SUFFIX, removeFolder } from '../workspace/files.ts';
import { BUNDLES } from '../workspace/saving/keep-leftovers.ts';

interface Dependencies extends Pick<AgentDeps, 'paths' | 'provider' | 'clock' | 'logger'> {
  /** When a task ended, if it is known to have. */
  endOfTask(id: string): Promise<number | undefined>;
  /** The records whose files must stay. */
  liveRecords(): object;
}

/** Once a day, removes what finished work left behind long ago. Returns a function that stops this. */
export function keepExpiring(dependencies: Dependencies): () => void {
  const { clock, logger } = dependencies;
  let cancel = clock.after(MINUTE, expireAndRepeat);

  function expireAndRepeat(): void {
    cancel = clock.after(DAY, expireAndRepeat);
    for (const expire of [expireTranscripts, expireFiles]) {
      expire(dependencies).catch((err) => logger.warn({ err }, 'left old files in place'));
    }
  }
  return () => cancel();
}

/**
 * A task without its conversation starts from its brief if reopened. Claude Code's own clean-up is off for members,
 * because it would delete the owner's conversations too.
 */
async function expireTranscripts(dependencies: Dependencies): Promise<void> {
  const { paths, provider } = dependencies;
  const prefix = transcriptFolder(provider, paths.work);
  for (const name of await namesIn(dirname(prefix))) {
    const id = /^-(.+)-workspace$/.exec(name.slice(basename(prefix).length))?.[1];
    const folder = join(dirname(prefix), name);
    if (!id || folder !== transcriptFolder(provider, paths.job(id).workspace)) continue;
    if (await endedLongAgo(dependencies, id)) await removeFolder(folder);
  }
}

/** Whatever an open task, an unmerged outcome or any other live record names stays, however old it is. */
async function expireFiles(dependencies: Dependencies): Promise<void> {
  const { paths, liveRecords, clock } = dependencies;
  const live = JSON.stringify(liveRecords());
  for (const parent of [paths.uploads, dirname(paths.artifacts('task')), dirname(paths.kept('task'))]) {
    for (const name of await namesIn(parent)) {
      const folder = join(parent, name);
      const entry = entryAt(folder);
      if (!entry?.isDirectory() || live.includes(`/${name}/`) || live.includes(`"${name}"`)) continue;
      const isOld = isTaskId(name)
        ? await endedLongAgo(dependencies, name)
        : clock.now() - entry.mtimeMs > DELAYS.expiry;
      if (isOld && !holdsCommits(folder)) await removeFolder(folder);
    }
  }
}

async function endedLongAgo({ endOfTask, clock }: Dependencies, taskId: string): Promise<boolean> {
  const endedAt = await endOfTask(taskId);
  return endedAt !== undefined && clock.now() - endedAt > DELAYS.expiry;
}

/** Commits that no branch could take are unmerged work. */
function holdsCommits(folder: string): boolean {
  return filesIn(folder, '').some((path) => path.startsWith(`${BUNDLES}/`) || path.includes(`.git${MOVED_SUFFIX}/`));
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}
