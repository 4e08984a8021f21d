import type { UserEvent } from '../team/events.ts';
import type { Ledger } from '../team/ports.ts';
import { CHOICES } from '../team/records/decision.ts';
import type { Post } from '../team/records/post.ts';
import type { StoredFile, User } from '../team/records/values.ts';
import { refuse } from '../team/refusals.ts';
import type { State } from '../team/state.ts';

export interface Words {
  by: User;
  text: string;
  files: StoredFile[];
}

/** The post that a message of the bot's shows. A thread has the id of the message that it was started from. */
export async function postAt(ledger: Ledger, messageId: string | undefined): Promise<Post | undefined> {
  const route = messageId === undefined ? undefined : await ledger.find('routes', messageId);
  return route && ledger.find('posts', route.post);
}

/** Where words written in answer to a card go: to its decision while that is open, else to its task, else to the lead. */
export function replyEvent(state: State, post: Post, words: Words): UserEvent {
  const decision = state.decisions[post.id];
  const choice = decision && CHOICES[decision.subject.kind].find((name) => name === 'reply' || name === 'revise');
  if (choice) return { type: 'decide', decision: post.id, choice, ...words };
  if (post.task) return { type: 'message', task: post.task, ...words };
  return { type: 'say', team: post.team?.id ?? refuse({ code: 'no-team', known: [] }), ...words };
}
