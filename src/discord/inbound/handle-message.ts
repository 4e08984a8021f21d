import { type APIMessage, MessageType } from 'discord.js';
import { refuse } from '../../core/errors.ts';
import type { Receipt, UserEvent } from '../../core/events.ts';
import type { Post } from '../../core/posts/record.ts';
import { resolveTeam } from '../../core/teams/queries.ts';
import type { FromUser, Language, Words } from '../../core/values.ts';
import { WORDING, type Wording } from '../../language/wording.ts';
import { type Card, present } from '../cards/card.ts';
import { errorCard, receiptCard } from '../cards/receipt.ts';
import type { ChannelApi } from '../connection/channel-api.ts';
import type { KeyedQueues } from '../connection/collections.ts';
import { stackOf } from '../connection/errors.ts';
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
  /** The channel that a thread is in. For any other channel, the channel itself. */
  parentChannelOf(channelId: string): string;
}

/** The gateway sends a member's roles with a message; history does not. */
export type UserMessage = APIMessage & { member?: { roles: string[] } };

/** Submits a message once, if an allowed user addressed it to the bot. If this throws, it is safe to call again. */
export async function handleMessage(message: UserMessage, deps: InboundDeps): Promise<void> {
  const { engine, access, botId, logger } = deps;
  const { id: messageId, channel_id: channelId, author } = message;
  if (author.bot || (message.type !== MessageType.Default && message.type !== MessageType.Reply)) return;

  const post = await addressedPost(engine, message, botId);
  if (!post && !message.mentions.some(({ id }) => id === botId)) return;
  if (!(await access(author.id, message.member?.roles))) return;
  if (!isAfter(messageId, (await engine.find('cursors', channelId))?.messageId)) return;

  const language = languageOf(post, deps.parentChannelOf(channelId), deps);
  const t = WORDING[language];
  const answer = await submitMessage(message, post, deps).then(
    (receipt) => acknowledgement(receipt, t),
    async (error: unknown) => {
      // A refused event does not move the cursor, so the message would be refused again after every restart.
      await engine.submit({ type: 'caught-up', channelId, messageId }).catch(() => undefined);
      return errorCard(error, t, logger);
    },
  );
  respond(message, answer, language, deps).catch((error) =>
    logger.warn({ reason: stackOf(error) }, 'could not acknowledge a message'),
  );
}

export function isAfter(id: string, other: string | undefined): boolean {
  return other === undefined || BigInt(id) > BigInt(other);
}

async function submitMessage(message: UserMessage, post: Post | undefined, deps: InboundDeps): Promise<Receipt> {
  const { engine, botId, canReadMessages } = deps;
  const { id: messageId, channel_id: channelId, author, content, attachments } = message;
  if (!content && attachments.length === 0 && !canReadMessages) refuse({ code: 'unreadable-message' });

  const eventOf = (words: FromUser & Words): UserEvent =>
    post
      ? replyEvent(engine.state(), post, words)
      : { type: 'say', team: resolveTeam(engine.state(), undefined, deps.parentChannelOf(channelId)).id, ...words };
  const by = { id: author.id, name: author.global_name ?? author.username };
  const text = content.replace(new RegExp(`<@!?${botId}>`, 'g'), '').trim();
  const incoming = attachments.map((attachment) => ({ ...attachment, name: attachment.filename }));
  return withUploads(incoming, deps, (files) =>
    engine.submit({ ...eventOf({ by, text, files }), source: { channelId, messageId } }),
  );
}

/** Only a message relayed to a member gets a reply. For the rest, the lead answers or a card changes soon after. */
function acknowledgement(receipt: Receipt, t: Wording): Card | undefined {
  if (receipt.kind !== 'relayed') return undefined;
  return { blocks: present(receiptCard(receipt, t).blocks).map((block) => ({ ...block, small: true })) };
}

async function respond(to: UserMessage, card: Card | undefined, language: Language, deps: InboundDeps): Promise<void> {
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
