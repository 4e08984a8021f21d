import { type AnySelectMenuInteraction, type ButtonInteraction, MessageFlags } from 'discord.js';
import type { UserEvent } from '../../team/events.ts';
import type { User } from '../../team/records/values.ts';
import { refuse } from '../../team/refusals.ts';
import { diffCard } from '../cards/outcome.ts';
import { receiptCard } from '../cards/receipt.ts';
import { settingsCard } from '../cards/settings.ts';
import { readCustomId, readRecordId, type Tap } from '../custom-id.ts';
import type { Card } from '../message/card.ts';
import { acknowledge, answer, update } from './answer.ts';
import type { Exchange } from './exchange.ts';
import { formFor, needsForm } from './form.ts';

type Tapped = Exchange<ButtonInteraction | AnySelectMenuInteraction>;
type Showing = () => Promise<unknown>;

export async function handleTap(exchange: Tapped): Promise<void> {
  const show = await prepare(exchange).catch((error: unknown) => () => answer(exchange, () => Promise.reject(error)));
  await show();
}

/** A form or a changed page has to be the first response, so it is worked out before the kind of response is chosen. */
async function prepare(exchange: Tapped): Promise<Showing> {
  const { interaction } = exchange;
  const tap = readCustomId(interaction.customId) ?? refuse({ code: 'stale-button' });
  if (tap[0] === 'settings' || tap[0] === 'forget') {
    const card = await turnSettingsPage(exchange, tap[1], tap[2]);
    return () => update(exchange, card);
  }
  const { view } = await exchange.post(tap[1]);
  const event = needsForm(tap) ? undefined : eventShownOnCard(tap, exchange.by);
  if (event) return () => acknowledge(exchange, () => submitQuietly(exchange, event));
  if (!needsForm(tap)) return () => answer(exchange, () => act(exchange, tap));

  // Nobody should type an answer only to hear that it came too late.
  if (view.kind === 'decision' && view.resolution) refuse({ code: 'already-decided', resolution: view.resolution });
  return () => interaction.showModal(formFor(tap, interaction.id, exchange.t));
}

async function turnSettingsPage(exchange: Tapped, teamId: string, page: number): Promise<Card> {
  const { interaction, services, by } = exchange;
  // Only a private message may be replaced: a card is the view of its post.
  if (!interaction.message.flags.has(MessageFlags.Ephemeral)) refuse({ code: 'stale-button' });
  if (interaction.isStringSelectMenu()) {
    const team = exchange.teamById(teamId).id;
    await services.ledger.submit({ type: 'forget', team, item: readRecordId(interaction.values[0]), by });
  }
  return settingsCard(exchange.teamById(teamId), page, exchange.t);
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
  const receipt = await services.ledger.submit(event);
  return receipt.kind === 'ok' ? undefined : receiptCard(receipt, t);
}

async function act({ services, by, t }: Tapped, tap: Tap): Promise<Card> {
  const { ledger, projects } = services;
  const [, id] = tap;
  switch (tap[0]) {
    case 'cancel':
      return receiptCard(await ledger.submit({ type: 'cancel', task: id, by }), t);
    case 'details':
      return receiptCard(await ledger.submit({ type: 'details', outcome: id, by }), t);
    case 'diff': {
      const outcome = await ledger.find('outcomes', id);
      return outcome?.work ? diffCard(await projects.diff(outcome), t) : refuse({ code: 'stale-button' });
    }
    default:
      return refuse({ code: 'stale-button' });
  }
}
