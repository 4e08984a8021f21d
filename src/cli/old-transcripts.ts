import { readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Crew } from '../claude/crew.ts';
import { transcriptFolder } from '../claude/transcript.ts';
import { HOUR, MINUTE } from '../team/limits.ts';

const DAY = 24 * HOUR;
const KEPT_FOR = 30 * DAY;

type Dependencies = Pick<Crew, 'places' | 'provider' | 'ledger' | 'clock' | 'logger'>;

/**
 * Once a day, removes the conversations of tasks that ended long ago; one that is reopened then starts from its brief.
 * Claude Code's own clean-up is off for members, and would take the owner's conversations too. Returns what stops it.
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

async function prune({ places, provider, ledger, clock }: Dependencies): Promise<void> {
  const allDesks = transcriptFolder(provider, places.work);
  for (const name of await readdir(dirname(allDesks)).catch(() => [])) {
    const id = /^-(.+)-workspace$/.exec(name.slice(basename(allDesks).length))?.[1];
    const folder = join(dirname(allDesks), name);
    if (!id || folder !== transcriptFolder(provider, places.desk(id).workspace)) continue;
    const endedAt = (await ledger.find('tasks', id))?.endedAt;
    if (endedAt !== undefined && clock.now() - endedAt > KEPT_FOR) await rm(folder, { recursive: true, force: true });
  }
}
