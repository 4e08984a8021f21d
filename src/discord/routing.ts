import { CHOICES } from '../core/decisions/record.ts';
import { refuse } from '../core/errors.ts';
import type { UserEvent } from '../core/events.ts';
import type { EngineClient } from '../core/ports.ts';
import type { Post } from '../core/posts/record.ts';
import type { State } from '../core/state.ts';
import type { FromUser, Words } from '../core/values.ts';

/** The post that a message of the bot's shows. A thread has the id of the message that it was started from. */
export async function postAt(engine: EngineClient, messageId: string | undefined): Promise<Post | undefined> {
  const route = messageId === undefined ? undefined : await engine.find('routes', messageId);
  return route && engine.find('posts', route.post);
}

/** Where words written in answer to a card go: to its decision while that is open, else to its task, else to the lead. */
export function replyEvent(state: State, post: Post, words: FromUser & Words): UserEvent {
  const decision = state.decisions[post.id];
  const choice = decision && CHOICES[decision.topic.kind].find((name) => name === 'reply' || name === 'revise');
  if (choice) return { type: 'decide', decision: post.id, choice, ...words };
  if (post.task) return { type: 'message', task: post.task, ...words };
  return { type: 'say', team: post.team?.id ?? refuse({ code: 'no-team', known: [] }), ...words };
}
