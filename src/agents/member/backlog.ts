import type { Message } from '../../core/runs/record.ts';
import type { Task } from '../../core/tasks/record.ts';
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
