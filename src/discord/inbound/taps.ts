import { type AnySelectMenuInteraction, type ButtonInteraction, MessageFlags } from 'discord.js';
import { refuse } from '../../core/errors.ts';
import type { UserEvent } from '../../core/events.ts';
import type { User } from '../../core/values.ts';
import type { Card } from '../cards/card.ts';
import { readCustomId, readRecordId, type Tap } from '../cards/custom-id.ts';
import { diffCard } from '../cards/outcome.ts';
import { receiptCard } from '../cards/receipt.ts';
import { settingsCard } from '../cards/settings.ts';
import { acknowledge, answer, update } from './answer.ts';
import type { InteractionContext } from './context.ts';
import { formFor, needsForm } from './form.ts';

type Tapped = InteractionContext<ButtonInteraction | AnySelectMenuInteraction>;
type Showing = () => Promise<unknown>;

export async function handleTap(context: Tapped): Promise<void> {
  const show = await prepare(context).catch((error: unknown) => () => answer(context, () => Promise.reject(error)));
  await show();
}

/** A form or a changed page has to be the first response, so it is worked out before the kind of response is chosen. */
async function prepare(context: Tapped): Promise<Showing> {
  const { interaction } = context;
  const tap = readCustomId(interaction.customId) ?? refuse({ code: 'stale-button' });
  if (tap[0] === 'settings' || tap[0] === 'forget') {
    const card = await turnSettingsPage(context, tap[1], tap[2]);
    return () => update(context, card);
  }
  const { view } = await context.post(tap[1]);
  const event = needsForm(tap) ? undefined : eventShownOnCard(tap, context.by);
  if (event) return () => acknowledge(context, () => submitQuietly(context, event));
  if (!needsForm(tap)) return () => answer(context, () => act(context, tap));

  // Nobody should type an answer only to hear that it came too late.
  if (view.kind === 'decision' && view.resolution) refuse({ code: 'already-decided', resolution: view.resolution });
  return () => interaction.showModal(formFor(tap, interaction.id, context.t));
}

async function turnSettingsPage(context: Tapped, teamId: string, page: number): Promise<Card> {
  const { interaction, services, by } = context;
  // Only a private message may be replaced: a card is the view of its post.
  if (!interaction.message.flags.has(MessageFlags.Ephemeral)) refuse({ code: 'stale-button' });
  if (interaction.isStringSelectMenu()) {
    const team = context.teamById(teamId).id;
    await services.engine.submit({ type: 'forget', team, item: readRecordId(interaction.values[0]), by });
  }
  return settingsCard(context.teamById(teamId), page, context.t);
}

function eventShownOnCard(tap: Tap, by: User): UserEvent | undefined {
  switch (tap[0]) {
    case 'decide':
      return { type: 'decide', decision: tap[1], choice: tap[2], by };
    case 'option':
      return { type: 'decide', decision: tap[1], choice: 'option', option: tap[2], by };
    case 'merge':
    case 'open-pr':
      return { type: tap[0], outcome: tap[1], by };
    default:
      return undefined;
  }
}

async function submitQuietly({ services, t }: Tapped, event: UserEvent): Promise<Card | undefined> {
  const receipt = await services.engine.submit(event);
  return receipt.kind === 'ok' ? undefined : receiptCard(receipt, t);
}

async function act({ services, by, t }: Tapped, tap: Tap): Promise<Card> {
  const { engine, projects } = services;
  const [, id] = tap;
  switch (tap[0]) {
    case 'cancel':
      return receiptCard(await engine.submit({ type: 'cancel', task: id, by }), t);
    case 'details':
      return receiptCard(await engine.submit({ type: 'details', outcome: id, by }), t);
    case 'diff': {
      const outcome = await engine.find('outcomes', id);
      return outcome?.work ? diffCard(await projects.diff(outcome), t) : refuse({ code: 'stale-button' });
    }
    default:
      return refuse({ code: 'stale-button' });
  }
}
