import { refuse } from '../../core/errors.ts';
import type { Post } from '../../core/posts/record.ts';
import type { Team } from '../../core/teams/record.ts';
import type { FromUser, Language } from '../../core/values.ts';
import { WORDING, type Wording } from '../../language/wording.ts';
import { type Block, present, small } from '../cards/card.ts';
import { errorCard, receiptCard } from '../cards/receipt.ts';
import type { KeyedQueues } from '../connection/collections.ts';
import { stackOf } from '../connection/errors.ts';
import { compose } from '../outbound/compose.ts';
import type { Access } from './access.ts';
import { chooseTeam, lastActiveAt, teamsInReach } from './choose-team.ts';
import type { Services } from './context.ts';
import { Hearing, type HearingDeps, type UserMessage } from './hearing.ts';
import { displayName } from './message-text.ts';
import { replyEvent } from './routing.ts';
import { withUploads } from './uploads.ts';

export interface InboundDeps extends Services, HearingDeps {
  channels: KeyedQueues;
  access: Access;
  canReadMessages: boolean;
  /** By team: the last message that went to its lead. */
  lastTalk: Map<string, string>;
}

/** A message for the bot, from an allowed user. */
export interface Addressed {
  message: UserMessage;
  /** The card that it replies to, or the opener of the task's thread that it is in. */
  post: Post | undefined;
  /** Unset for an edit of a message that the channel's cursor has passed. */
  source: FromUser['source'];
}

/** Passes a message on, and tells its author what came of that. */
export async function handleMessage(addressed: Addressed, deps: InboundDeps): Promise<void> {
  const { engine, logger } = deps;
  const { message, source } = addressed;
  const language = languageOf(addressed, deps);
  const t = WORDING[language];
  const hearing = new Hearing(message, t, deps);
  const answer = await submitMessage(addressed, hearing, t, deps).catch((error: unknown) =>
    present(errorCard(error, t, logger).blocks),
  );
  // Only an accepted event moves the cursor, so any other message would be answered again after every restart.
  if (source) await engine.submit({ type: 'caught-up', ...source }).catch(() => undefined);
  respond(message, [...hearing.remarks, ...answer], { language, nonce: message.id }, deps);
}

/** What was passed on cannot be taken back, and its author should not believe that it was. */
export function declineEdit(addressed: Addressed, deps: InboundDeps): void {
  const { message } = addressed;
  const language = languageOf(addressed, deps);
  respond(message, [small(WORDING[language].messages.editNotHeard)], { language, nonce: `e${message.id}` }, deps);
}

async function submitMessage(addressed: Addressed, hearing: Hearing, t: Wording, deps: InboundDeps): Promise<Block[]> {
  const { engine, canReadMessages } = deps;
  const { message, post, source } = addressed;
  const { ownWords, text, files: incoming } = await hearing.hear(post !== undefined);
  if (!text && incoming.length === 0) {
    const isHidden = !canReadMessages && message.guild_id && !message.content && message.attachments.length === 0;
    if (isHidden) refuse({ code: 'unreadable-message' });
    return hearing.remarks.length > 0 ? [] : refuse({ code: 'empty-text' });
  }

  const by = { id: message.author.id, name: displayName(message.author) };
  if (post) {
    const receipt = await withUploads(incoming, deps, (files) =>
      engine.submit({ ...replyEvent(engine.state(), post, { by, text, files }), source }),
    );
    if (receipt.kind === 'to-lead' && post.team) deps.lastTalk.set(post.team.id, message.id);
    // Only a message relayed to a member gets a reply. For the rest, the lead answers or a card changes soon after.
    if (receipt.kind !== 'relayed') return [];
    return present(receiptCard(receipt, t).blocks).map((block) => ({ ...block, small: true }));
  }
  const { team = refuse({ code: 'no-team', known: [] }), others } = teamFor(message, ownWords, deps);
  await withUploads(incoming, deps, (files) => engine.submit({ type: 'say', team: team.id, by, text, files, source }));
  deps.lastTalk.set(team.id, message.id);
  return whoHeard(message, team, others, t);
}

function teamFor(message: UserMessage, text: string, deps: InboundDeps): { team?: Team; others: Team[] } {
  const { engine, directory, lastTalk } = deps;
  const state = engine.state();
  const teams = teamsInReach(state, directory.parentOf(message.channel_id), message.guild_id);
  const team = chooseTeam(teams, text, (candidate) => lastActiveAt(state, candidate, lastTalk.get(candidate.id)));
  return { team, others: teams.filter((other) => other !== team) };
}

/** Nothing, if there was no choice and the lead answers right here. */
function whoHeard(message: UserMessage, { name, channelId }: Team, others: Team[], { messages }: Wording): Block[] {
  const isElsewhere = channelId !== message.channel_id;
  if (!isElsewhere && others.length === 0) return [];
  return present([
    isElsewhere ? small(`${messages.answersIn(name)} `, { channelId }) : small(messages.heardBy(name)),
    others.length > 0 && small(messages.toReach(others.map((other) => other.name))),
  ]);
}

/** Not waited for, so that a slow channel does not hold up the next message. */
function respond(
  { id: replyTo, channel_id: channelId }: UserMessage,
  blocks: Block[],
  { language, nonce }: { language: Language; nonce: string },
  { api, channels, mask, logger }: InboundDeps,
): void {
  async function send(): Promise<unknown> {
    if (blocks.length === 0) return api.showTyping(channelId);
    const message = await compose({ blocks }, { language, mask });
    return channels.add(channelId, () => api.send(channelId, message, { isSilent: true, nonce, replyTo }));
  }
  send().catch((error) => logger.warn({ reason: stackOf(error) }, 'could not acknowledge a message'));
}

function languageOf({ message, post }: Addressed, deps: InboundDeps): Language {
  const team = post ? deps.engine.state().teams[post.team?.id ?? ''] : teamFor(message, message.content, deps).team;
  return team?.language ?? post?.language ?? 'en';
}
