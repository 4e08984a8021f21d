import { setTimeout as delay } from 'node:timers/promises';
import {
  type BaseMessageOptions,
  type ChatInputCommandInteraction,
  MessageFlags,
  type ModalMessageModalSubmitInteraction,
  type ModalSubmitInteraction,
} from 'discord.js';
import type { Card } from '../cards/card.ts';
import { errorCard } from '../cards/receipt.ts';
import { compose } from '../outbound/compose.ts';
import type { InteractionContext, TapContext } from './context.ts';

/** A write to the store fits in this time. Slower work, such as git or a download, is acknowledged before it ends. */
const DEFER_AFTER_MS = 40;
const PRIVATE = MessageFlags.Ephemeral | MessageFlags.SuppressEmbeds;

type Answerable = ChatInputCommandInteraction | TapContext['interaction'] | ModalSubmitInteraction;
type Updatable = TapContext['interaction'] | ModalMessageModalSubmitInteraction;

/** Shows the result of `work`, or why it failed, to this user only. Slow work gets a deferred reply first. */
export async function answer(context: InteractionContext<Answerable>, work: () => Promise<Card>): Promise<void> {
  const { interaction } = context;
  const result = orErrorCard(context, work).then((card) => optionsOf(context, card));
  const early = await Promise.race([result, delay(DEFER_AFTER_MS)]);
  if (early && !early.files?.length) {
    await interaction.reply({ ...early, flags: PRIVATE });
    return;
  }
  await interaction.deferReply({ flags: MessageFlags.Ephemeral });
  await interaction.editReply({ ...(await result), flags: MessageFlags.SuppressEmbeds });
}

/** Acknowledges a tap without a message, unless `work` returns a card or fails. */
export async function acknowledge(context: TapContext, work: () => Promise<Card | undefined>): Promise<void> {
  const { interaction } = context;
  const result = orErrorCard(context, work);
  const early = await Promise.race([result, delay(DEFER_AFTER_MS)]);
  if (early) return answer(context, async () => early);
  await interaction.deferUpdate();
  const late = await result;
  if (late) await interaction.followUp({ ...(await optionsOf(context, late)), flags: PRIVATE });
}

/** Replaces the private message that was tapped, or that a form was opened from. */
export async function update(
  context: InteractionContext<Updatable>,
  work: () => Promise<Card>,
  { keepsFiles = false } = {},
): Promise<void> {
  const { interaction } = context;
  const result = orErrorCard(context, work).then(async (card) => ({
    ...(await optionsOf(context, card)),
    ...(keepsFiles ? { files: undefined } : { attachments: [] }),
  }));
  const early = await Promise.race([result, delay(DEFER_AFTER_MS)]);
  if (early && !early.files?.length) {
    await interaction.update(early);
    return;
  }
  await interaction.deferUpdate();
  await interaction.editReply(await result);
}

/** Adds a card's files to the answer that was given. What the card has to say follows in a message of its own. */
export async function attach(context: TapContext, work: () => Promise<Card>): Promise<void> {
  const { interaction } = context;
  const { files, ...words } = await optionsOf(context, await orErrorCard(context, work));
  if (files?.length) await interaction.editReply({ files, allowedMentions: words.allowedMentions });
  if (words.content) await interaction.followUp({ ...words, flags: PRIVATE });
}

export function orErrorCard<T>(context: InteractionContext, work: () => Promise<T>): Promise<T | Card> {
  return Promise.try(work).catch((error: unknown) => errorCard(error, context.t, context.services.logger));
}

async function optionsOf(
  { language, services: { mask } }: InteractionContext,
  card: Card,
): Promise<BaseMessageOptions> {
  const { content, components, files } = await compose(card, { language, mask });
  const attachments = files.map(({ name, data }) => ({ name, attachment: data }));
  return { content, components, files: attachments, allowedMentions: { parse: [] } };
}
