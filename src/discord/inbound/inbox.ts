import { inboxOf } from '../../core/inbox/entries.ts';
import { languageOfLocale } from '../../language/wording.ts';
import type { Card } from '../cards/card.ts';
import { dotted, line, present, short } from '../cards/card.ts';
import { inboxCard, inboxItemCard, pausedCard } from '../cards/inbox.ts';
import { cardOf } from '../cards/post.ts';
import { orErrorCard } from './answer.ts';
import type { InteractionContext } from './context.ts';
export async function inboxPage(context: InteractionContext, page: number): Promise<Card> {
  const { engine, clock } = context.services;
  useLanguageOfChannel(context);
  return inboxCard(engine.state(), page, clock.now(), context.t);
}

/** The entry with this id or, if that has been dealt with, the one that has taken its place. After the last, the list. */
export async function inboxItem(context: InteractionContext, wantedPlace: number, id?: string): Promise<Card> {
  const state = context.services.engine.state();
  const entries = inboxOf(state);
  const found = entries.findIndex((entry) => entry.id === id);
  const place = found < 0 ? wantedPlace : found;
  const entry = entries[place];
  if (!entry) return inboxPage(context, 0);

  const post = entry.kind === 'paused' ? undefined : await context.post(entry.id);
  useLanguageOfChannel(context);
  const { t, language } = context;
  const card = post ? cardOf({ ...post, language, followers: undefined }) : pausedCard(state, entry.team, t);
  return inboxItemCard(card, entries, place, t);
}

/** Does what was tapped on the entry at `place`, and shows what came of it above the next entry. */
export async function moveOn(
  context: InteractionContext,
  place: number,
  id: string,
  act: () => Promise<Card | undefined>,
  isOnlyBegun = false,
): Promise<Card> {
  const entry = inboxOf(context.services.engine.state()).find((candidate) => candidate.id === id);
  const answer = await orErrorCard(context, act);
  const next = await inboxItem(context, place, id);
  const { t } = context;
  const said = answer
    ? present(answer.blocks)
    : [line(...dotted(isOnlyBegun ? t.replies.begun : t.replies.taken, entry?.subject && short(entry.subject, 40)))];
  return { ...next, blocks: [...said.map((block) => ({ ...block, small: true })), ...next.blocks] };
}

/** The inbox is about all teams, so it speaks as the one that the user is with. */
function useLanguageOfChannel(context: InteractionContext): void {
  const teams = Object.values(context.services.engine.state().teams);
  const here = teams.find(({ channelId }) => channelId === context.parentChannelId);
  context.language = here?.language ?? languageOfLocale(context.interaction.locale);
}
