import { RESTJSONErrorCodes as Code } from 'discord.js';
import { invalidBody, RateLimited, Refusal } from '../errors.ts';
import { demand } from '../limits/rules.ts';
import { createMessage, deleteMessage, editMessage } from '../messages.ts';
import { isEphemeral } from '../parts.ts';
import { messagePayload } from '../payloads.ts';
import {
  botPermissions,
  requirePermission,
  requireUnarchived,
  requireUnlocked,
  visibleChannel,
} from '../permissions.ts';
import type { MessageBody } from '../records.ts';
import { type Call, route } from './route.ts';

const NONCE_WINDOW_MS = 5 * 60_000;
const OLD_MESSAGE_MS = 60 * 60_000;
const MESSAGES = '/channels/{channel_id}/messages';
const MESSAGE = `${MESSAGES}/{message_id}`;

type OnMessage<Body = unknown> = Call<Body, 'channel_id' | 'message_id'>;

export const messageRoutes = [
  route('POST', MESSAGES, post),
  route('GET', MESSAGES, list),
  route('GET', MESSAGE, (call) => messagePayload(call.state, addressed(call))),
  route('PATCH', MESSAGE, edit),
  route('DELETE', MESSAGE, remove),
];

function post(call: Call<MessageBody, 'channel_id'>) {
  const { state, params, body, uploads } = call;
  const channel = visibleChannel(state, params.channel_id);
  requirePermission(state, channel, channel.thread ? 'SendMessagesInThreads' : 'SendMessages');
  if (uploads.length) requirePermission(state, channel, 'AttachFiles');
  if (body.embeds?.length) requirePermission(state, channel, 'EmbedLinks');
  requireUnlocked(channel);
  expectAllowedMentions(call);
  checkReference(call);

  const { nonce } = body;
  const earlier = body.enforce_nonce ? state.nonces.get(String(nonce)) : undefined;
  const isRepeat = earlier && state.now() - earlier.createdAt < NONCE_WINDOW_MS;
  const message = isRepeat ? state.message(earlier.id) : createMessage(state, channel.id, state.bot, call);
  if (nonce !== undefined) state.nonces.set(String(nonce), message);
  return { ...messagePayload(state, message), nonce };
}

function list({ state, params, query }: Call<unknown, 'channel_id'>) {
  const channel = visibleChannel(state, params.channel_id);
  const [before, after, limit] = [query.get('before'), query.get('after'), Number(query.get('limit') ?? 50)];
  demand(limit >= 1 && limit <= 100, 'limit must be 1 to 100');
  demand(!(before && after), 'before and after exclude each other');
  demand(/^\d*$/.test(before ?? after ?? ''), 'before and after must be snowflakes');
  if (!botPermissions(state, channel).has('ReadMessageHistory')) return [];
  const inRange = state
    .messagesIn(channel.id)
    .filter((message) => !isEphemeral(message))
    .filter(({ id }) => (!before || BigInt(id) < BigInt(before)) && (!after || BigInt(id) > BigInt(after)));
  const page = after ? inRange.slice(0, limit) : inRange.slice(-limit);
  return page.reverse().map((message) => messagePayload(state, message));
}

function edit(call: OnMessage<MessageBody>) {
  const { state } = call;
  const message = addressed(call);
  if (message.author !== state.bot) {
    throw new Refusal(403, Code.CannotEditMessageAuthoredByAnotherUser, 'Cannot edit a message of another user');
  }
  const channel = state.channel(message.channelId);
  requireUnarchived(channel);
  requireUnlocked(channel);
  expectAllowedMentions(call);
  if (state.now() - message.createdAt > OLD_MESSAGE_MS && state.oldEditsLeft-- <= 0) {
    throw new RateLimited(5, 'shared', Code.MaximumNumberOfEditsToMessagesOlderThanOneHourReached);
  }
  return messagePayload(state, editMessage(state, message, call));
}

function remove(call: OnMessage) {
  const { state } = call;
  const message = addressed(call);
  if (message.author !== state.bot) requirePermission(state, state.channel(message.channelId), 'ManageMessages');
  deleteMessage(state, message);
}

function addressed({ state, params }: OnMessage) {
  const message = state.message(params.message_id, visibleChannel(state, params.channel_id).id);
  if (isEphemeral(message)) throw new Refusal(404, Code.UnknownMessage, 'Unknown Message: it is ephemeral');
  return message;
}

/** Discord accepts the omission and pings everyone whom the text names, so it is recorded but not refused. */
function expectAllowedMentions({ state, body }: Call<MessageBody>) {
  if (!body.allowed_mentions) state.violations.push(`No allowed_mentions on ${JSON.stringify(body).slice(0, 200)}`);
}

function checkReference({ state, params, body }: Call<MessageBody, 'channel_id'>) {
  const { message_id, fail_if_not_exists = true } = body.message_reference ?? {};
  if (!message_id || state.messages.get(message_id)?.channelId === params.channel_id) return;
  if (fail_if_not_exists) throw invalidBody('Unknown message in reference', { excused: state.deleted.has(message_id) });
  body.message_reference = undefined;
}
