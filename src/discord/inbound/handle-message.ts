import { type APIMessage, MessageType } from 'discord.js';
import { UserError } from '../../core/errors.ts';
import type { Receipt, UserEvent } from '../../core/events.ts';
import type { Post } from '../../core/posts/record.ts';
import { resolveTeam } from '../../core/teams/queries.ts';
import type { FromUser, Language, Words } from '../../core/values.ts';
import { WORDING, type Wording } from '../../language/wording.ts';
import { type Card, present } from '../cards/card.ts';
import { explain, receiptCard } from '../cards/receipt.ts';
import type { ChannelApi } from '../connection/channel-api.ts';
import type { KeyedQueues } from '../connection/collections.ts';
import { reasonOf } from '../connection/errors.ts';
import { compose } from '../outbound/compose.ts';
import type { Access } from './access.ts';
import type { Services } from './context.ts';
import { addressedPost, replyEvent } from './routing.ts';
import { withUploads } from './uploads.ts';

export interface InboundDeps extends Services {
  api: ChannelApi;
  channels: KeyedQueues;
  access: Access;
  botId: string;
  canReadMessages: boolean;
  /** The channel that a thread is in. Any other channel is its own. */
  homeOf(channelId: string): string;
}

/** The gateway sends a member's roles with a message; history does not. */
export type Heard = APIMessage & { member?: { roles: string[] } };

/** Passes on a message that an allowed user meant for the bot, once. Throws only where trying again is safe. */
export async function takeMessage(message: Heard, deps: InboundDeps): Promise<void> {
  const { engine, access, botId, logger } = deps;
  const { id: messageId, channel_id: channelId, author } = message;
  if (author.bot || (message.type !== MessageType.Default && message.type !== MessageType.Reply)) return;

  const post = await addressedPost(engine, message, botId);
  if (!post && !message.mentions.some(({ id }) => id === botId)) return;
  if (!(await access(author.id, message.member?.roles))) return;
  if (!isAfter(messageId, (await engine.find('cursors', channelId))?.messageId)) return;

  const language = languageOf(post, deps.homeOf(channelId), deps);
  const t = WORDING[language];
  const answer = await pass(message, post, deps).then(
    (receipt) => acknowledgement(receipt, t),
    async (error: unknown) => {
      // A refusal stores nothing, so without this it would be repeated after every restart.
      await engine.submit({ type: 'caught-up', channelId, messageId }).catch(() => undefined);
      return explain(error, t, logger);
    },
  );
  respond(message, answer, language, deps).catch((error) =>
    logger.warn({ reason: reasonOf(error) }, 'could not acknowledge a message'),
  );
}

export function isAfter(id: string, other: string | undefined): boolean {
  return other === undefined || BigInt(id) > BigInt(other);
}

async function pass(message: Heard, post: Post | undefined, deps: InboundDeps): Promise<Receipt> {
  const { engine, botId, canReadMessages } = deps;
  const { id: messageId, channel_id: channelId, author, content, attachments } = message;
  if (!content && attachments.length === 0 && !canReadMessages) throw new UserError({ code: 'unreadable-message' });

  const eventOf = (words: FromUser & Words): UserEvent =>
    post
      ? replyEvent(engine.state(), post, words)
      : { type: 'say', team: resolveTeam(engine.state(), undefined, deps.homeOf(channelId)).id, ...words };
  const by = { id: author.id, name: author.global_name ?? author.username };
  const text = content.replace(new RegExp(`<@!?${botId}>`, 'g'), '').trim();
  const incoming = attachments.map((attachment) => ({ ...attachment, name: attachment.filename }));
  return withUploads(incoming, deps, (files) =>
    engine.submit({ ...eventOf({ by, text, files }), source: { channelId, messageId } }),
  );
}

/** The lead's answer or a card's edit follows any other receipt, so the bot only shows that it is typing. */
function acknowledgement(receipt: Receipt, t: Wording): Card | undefined {
  if (receipt.kind !== 'relayed') return undefined;
  return { blocks: present(receiptCard(receipt, t).blocks).map((block) => ({ ...block, small: true })) };
}

async function respond(to: Heard, card: Card | undefined, language: Language, deps: InboundDeps): Promise<void> {
  const { api, channels, mask } = deps;
  if (!card) return api.showTyping(to.channel_id);
  const message = await compose(card, { language, mask });
  const sending = { isSilent: true, nonce: to.id, replyTo: to.id };
  await channels.add(to.channel_id, () => api.send(to.channel_id, message, sending));
}

function languageOf(post: Post | undefined, channelId: string, { engine }: InboundDeps): Language {
  const team = Object.values(engine.state().teams).find((candidate) =>
    post ? candidate.id === post.team?.id : candidate.channelId === channelId,
  );
  return team?.language ?? post?.language ?? 'en';
}
