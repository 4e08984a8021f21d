import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Message } from '../../core/runs/record.ts';
import type { Task } from '../../core/tasks/record.ts';
import { attempt } from '../../system/errors.ts';
import type { Conversation } from '../claude/conversation.ts';
import { transcriptFolder } from '../claude/provider.ts';
import { markOf } from './prompts/messages.ts';

export interface Backlog {
  toSend: Message[];
  /** Still in the inbox, though the conversation has them. */
  alreadyTold: Message[];
}

/**
 * What a run starts with. The store and Claude Code's transcript are written at different moments, so after a kill
 * either can be ahead of the other. The transcript decides, since it is all that the model will remember.
 */
export function backlogOf({ conversation: { history, inbox } }: Task, told: string | undefined): Backlog {
  if (told === undefined) return { toSend: inbox, alreadyTold: [] };
  const isTold = (message: Message): boolean => told.includes(markOf(message));
  return { toSend: [...history, ...inbox].filter((message) => !isTold(message)), alreadyTold: inbox.filter(isTold) };
}

/** A message that arrives in mid-turn is an attachment. Other entries also quote messages that were only queued. */
const spokenToModel = z.object({ type: z.enum(['user', 'attachment']) });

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
