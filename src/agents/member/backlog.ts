import type { Message } from '../../core/records/message.ts';
import type { Task } from '../../core/records/task.ts';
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
export function backlogOf({ heard, inbox }: Task, told: string | undefined): Backlog {
  if (told === undefined) return { toSend: inbox, alreadyTold: [] };
  const isTold = (message: Message): boolean => told.includes(markOf(message));
  return { toSend: [...heard, ...inbox].filter((message) => !isTold(message)), alreadyTold: inbox.filter(isTold) };
}
