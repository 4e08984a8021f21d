import { setTimeout as delay } from 'node:timers/promises';
import {
  type BaseMessageOptions,
  type ChatInputCommandInteraction,
  type MessageComponentInteraction,
  MessageFlags,
  type ModalSubmitInteraction,
} from 'discord.js';
import type { Card } from '../cards/card.ts';
import { explain } from '../cards/receipt.ts';
import { compose } from '../outbound/compose.ts';
import type { InteractionContext } from './context.ts';

/** Long enough for a commit, and short enough that the user never waits on git or a download to be acknowledged. */
const GRACE_MS = 40;
const PRIVATE = MessageFlags.Ephemeral | MessageFlags.SuppressEmbeds;

type Answerable = ChatInputCommandInteraction | MessageComponentInteraction | ModalSubmitInteraction;

/** Shows the user alone what came of `work`, or why it failed. If that takes any time, it defers first. */
export async function answer(
  context: InteractionContext & { interaction: Answerable },
  work: () => Promise<Card>,
): Promise<void> {
  const { interaction } = context;
  const outcome = outcomeOf(context, work);
  const prompt = await Promise.race([outcome, delay(GRACE_MS)]);
  if (prompt && !prompt.files?.length) {
    await interaction.reply({ ...prompt, flags: PRIVATE });
    return;
  }
  await interaction.deferReply({ flags: MessageFlags.Ephemeral });
  await interaction.editReply({ ...(await outcome), flags: MessageFlags.SuppressEmbeds });
}

/** For a tap whose card is about to show what came of it. The user is told something only if `work` has more to say. */
export async function acknowledge(
  context: InteractionContext & { interaction: MessageComponentInteraction },
  work: () => Promise<Card | undefined>,
): Promise<void> {
  const { interaction } = context;
  const outcome = work().catch((error: unknown) => explain(error, context.t, context.services.logger));
  const prompt = await Promise.race([outcome, delay(GRACE_MS)]);
  if (prompt) return answer(context, async () => prompt);
  await interaction.deferUpdate();
  const late = await outcome;
  if (late) await interaction.followUp({ ...(await optionsOf(context, late)), flags: PRIVATE });
}

/** Replaces the private message that was tapped. */
export async function update(
  context: InteractionContext & { interaction: MessageComponentInteraction },
  card: Card,
): Promise<void> {
  await context.interaction.update({ ...(await optionsOf(context, card)), attachments: [] });
}

async function outcomeOf(context: InteractionContext, work: () => Promise<Card>): Promise<BaseMessageOptions> {
  const card = await work().catch((error: unknown) => explain(error, context.t, context.services.logger));
  return optionsOf(context, card);
}

async function optionsOf(
  { language, services: { mask } }: InteractionContext,
  card: Card,
): Promise<BaseMessageOptions> {
  const { content, components, files } = await compose(card, { language, mask });
  const attachments = files.map(({ name, data }) => ({ name, attachment: data }));
  return { content, components, files: attachments, allowedMentions: { parse: [] } };
}
