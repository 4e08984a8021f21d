import { readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { transcriptFolder } from '../agents/claude/provider.ts';
import type { AgentDeps } from '../agents/deps.ts';
import { HOUR, MINUTE } from '../core/limits.ts';
import { endOf } from '../core/tasks/queries.ts';

const DAY = 24 * HOUR;
const KEPT_FOR = 30 * DAY;

type Dependencies = Pick<AgentDeps, 'paths' | 'provider' | 'engine' | 'clock' | 'logger'>;

/**
 * Once a day, removes the conversations of tasks that ended long ago. Such a task starts from its brief if reopened.
 * Claude Code's own clean-up is off for members, because it would delete the owner's conversations too.
 * Returns a function that stops the pruning.
 */
export function keepPruningTranscripts(dependencies: Dependencies): () => void {
  const { clock, logger } = dependencies;
  let cancel = clock.after(MINUTE, pruneAndRepeat);

  function pruneAndRepeat(): void {
    cancel = clock.after(DAY, pruneAndRepeat);
    prune(dependencies).catch((err) => logger.warn({ err }, 'left old transcripts in place'));
  }
  return () => cancel();
}

async function prune({ paths, provider, engine, clock }: Dependencies): Promise<void> {
  const prefix = transcriptFolder(provider, paths.work);
  for (const name of await readdir(dirname(prefix)).catch(() => [])) {
    const id = /^-(.+)-workspace$/.exec(name.slice(basename(prefix).length))?.[1];
    const folder = join(dirname(prefix), name);
    if (!id || folder !== transcriptFolder(provider, paths.job(id).workspace)) continue;
    const task = await engine.find('tasks', id);
    const endedAt = task && endOf(task);
    if (endedAt !== undefined && clock.now() - endedAt > KEPT_FOR) await rm(folder, { recursive: true, force: true });
  }
}
