import { type APIMessage, MessageType } from 'discord.js';
import type { Logger } from '../../system/logger.ts';
import type { Address, ChannelApi } from '../connection/channel-api.ts';
import { isRefusal, stackOf } from '../connection/errors.ts';
import type { Directory } from './directory.ts';
import type { Content } from './message-text.ts';

const LINK = /https?:\/\/(?:(?:ptb|canary|www)\.)?discord(?:app)?\.com\/channels\/(?:\d+|@me)\/(\d+)\/(\d+)/gi;
/** Each costs a few requests, for which the channel's later messages wait. */
const LINKS_FOLLOWED = 10;

/** A message that the user's own points to. It has no `content` if it is gone, or is not for this user to read. */
export interface Reference {
  kind: 'forward' | 'reply' | 'link' | 'starter';
  content: Content | undefined;
}

export interface ReferenceDeps {
  api: ChannelApi;
  directory: Directory;
  botId: string;
  logger: Logger;
}

/** Links are followed only from the user's own text, so that nobody else can steer what the bot reads. */
export async function referencesOf(message: APIMessage, isForPost: boolean, deps: ReferenceDeps): Promise<Reference[]> {
  const { author, referenced_message: repliedTo } = message;
  const references = forwardsIn(message);
  // A card that is replied to says where the message goes, and whoever gets it knows what the card says.
  if (message.type === MessageType.Reply && repliedTo?.author.id !== deps.botId) {
    references.push(...referenceTo('reply', repliedTo ?? undefined));
  }
  const links = new Map(message.content.matchAll(LINK).map(([, channelId = '', id = '']) => [id, channelId]));
  for (const [index, [id, channelId]] of [...links].entries()) {
    const linked = index < LINKS_FOLLOWED ? await fetchFor(author.id, { channelId, id }, deps) : undefined;
    references.push(...referenceTo('link', linked));
  }
  const channelId = isForPost ? undefined : deps.directory.starterChannelOf(message.channel_id);
  const starter = channelId && (await fetchFor(author.id, { channelId, id: message.channel_id }, deps));
  // A thread that was begun from no message has a notice of Discord's in its place.
  if (starter && starter.type !== MessageType.ThreadCreated && ![message.id, repliedTo?.id].includes(starter.id)) {
    references.push(...referenceTo('starter', starter));
  }
  return references;
}

/** A forward has no content of its own, so it stands for the copies in it. */
function referenceTo(kind: Reference['kind'], message: APIMessage | undefined): Reference[] {
  return message?.message_snapshots?.length ? forwardsIn(message) : [{ kind, content: message }];
}

function forwardsIn({ message_snapshots: snapshots = [] }: APIMessage): Reference[] {
  return snapshots.map(({ message }) => ({ kind: 'forward', content: message }));
}

async function fetchFor(userId: string, address: Address, deps: ReferenceDeps): Promise<APIMessage | undefined> {
  try {
    return (await deps.directory.mayRead(userId, address.channelId)) ? await deps.api.message(address) : undefined;
  } catch (error) {
    if (!isRefusal(error)) deps.logger.warn({ reason: stackOf(error) }, 'could not read a linked message');
    return undefined;
  }
}
