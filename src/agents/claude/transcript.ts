import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { attempt } from '../../system/errors.ts';
import type { Conversation } from './options.ts';

/** A message that arrives in mid-turn is an attachment. Other entries also quote messages that were only queued. */
const spokenToModel = z.object({ type: z.enum(['user', 'attachment']) });

/** Where Claude Code keeps the conversations held in `cwd`, and their commands' long output. */
export function transcriptFolder({ configFolder }: Conversation['provider'], cwd: string): string {
  return join(configFolder, 'projects', cwd.replace(/[^a-z\d]/gi, '-'));
}

/** What the model will remember having been told when this conversation is resumed. Unset if that is not known. */
export async function readTold({ provider, cwd, resume }: Conversation): Promise<string | undefined> {
  if (!resume) return undefined;
  const path = join(transcriptFolder(provider, cwd), `${resume}.jsonl`);
  const transcript = await readFile(path, 'utf8').catch(() => undefined);
  // A kill can leave the last entry half written.
  return transcript
    ?.split('\n')
    .filter((entry) => attempt(() => spokenToModel.safeParse(JSON.parse(entry)).success))
    .join('\n');
}
