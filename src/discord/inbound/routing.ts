import type { APIMessage } from 'discord.js';
import { choicesOf } from '../../core/decisions/record.ts';
import { refuse } from '../../core/errors.ts';
import type { UserEvent } from '../../core/events.ts';
import type { EngineClient } from '../../core/ports.ts';
import type { Post } from '../../core/posts/record.ts';
import type { State } from '../../core/state.ts';
import type { FromUser, Words } from '../../core/values.ts';
import { postIdInButtons } from '../cards/custom-id.ts';

/** The post that a message of the bot's shows. A thread has the id of the message that it was started from. */
export async function postAt(engine: EngineClient, messageId: string | undefined): Promise<Post | undefined> {
  const route = messageId === undefined ? undefined : await engine.find('routes', messageId);
  return route && engine.find('posts', route.post);
}

/** A reply to a card goes to its decision if that is open, else to its task, else to the lead. */
export function replyEvent(state: State, post: Post, words: FromUser & Words): UserEvent {
  const decision = state.decisions[post.id];
  const choice = decision && choicesOf(decision.topic).find((name) => name === 'reply' || name === 'revise');
  if (choice) return { type: 'decide', decision: post.id, choice, ...words };
  if (post.task) return { type: 'message', task: post.task, ...words };
  const plan = post.view.kind === 'outcome' && post.view.outcome.plan ? post.view.outcome.id : undefined;
  return { type: 'say', team: post.team?.id ?? refuse({ code: 'no-team', known: [] }), about: plan, ...words };
}

/** The card that the message replies to, or else the opener of the task's thread that it is in. */
export async function addressedPost(
  engine: EngineClient,
  message: APIMessage,
  botId: string,
): Promise<Post | undefined> {
  const card = message.referenced_message?.author.id === botId ? message.referenced_message : undefined;
  // Buttons hold the post's id, which works even if the bot stopped before it stored the message's id.
  const named = card && postIdInButtons(card);
  const repliedTo = await (named ? engine.find('posts', named) : postAt(engine, card?.id));
  return repliedTo ?? postAt(engine, message.channel_id);
}

/** Whether the message mentions the bot or its role, or replies to anything that the bot wrote. */
export function callsBot(message: APIMessage, botId: string, botRoleId: string | undefined): boolean {
  const { mentions, mention_roles: roles, referenced_message: repliedTo } = message;
  return [...mentions, repliedTo?.author].some((user) => user?.id === botId) || roles.some((id) => id === botRoleId);
}
