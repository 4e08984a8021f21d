import { type AnySelectMenuInteraction, type ButtonInteraction, MessageFlags } from 'discord.js';
import { refuse } from '../../team/refusals.ts';
import { diffCard } from '../cards/outcome.ts';
import { receiptCard } from '../cards/receipt.ts';
import { settingsCard } from '../cards/settings.ts';
import { readCustomId, readRecordId, type Tap } from '../custom-id.ts';
import type { Card } from '../message/card.ts';
import { answer, update } from './answer.ts';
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

async function act({ services, by, t }: Tapped, tap: Tap): Promise<Card> {
  const { ledger, projects } = services;
  const [, id] = tap;
  switch (tap[0]) {
    case 'decide':
    case 'option': {
      const picked = tap[0] === 'option' ? { choice: tap[0], option: tap[2] } : { choice: tap[2] };
      const receipt = await ledger.submit({ type: 'decide', decision: id, ...picked, by });
      return receiptCard(receipt, t, t.decisions.chosen[picked.choice](by.name));
    }
    case 'cancel':
      return receiptCard(await ledger.submit({ type: 'cancel', task: id, by }), t);
    case 'details':
      return receiptCard(await ledger.submit({ type: 'details', outcome: id, by }), t);
    case 'merge':
      return receiptCard(await ledger.submit({ type: 'merge', outcome: id, by }), t, t.replies.merging);
    case 'open-pr':
      return receiptCard(await ledger.submit({ type: 'open-pr', outcome: id, by }), t, t.replies.openingPullRequest);
    case 'diff': {
      const outcome = await ledger.find('outcomes', id);
      return outcome?.work ? diffCard(await projects.diff(outcome), t) : refuse({ code: 'stale-button' });
    }
    default:
      return refuse({ code: 'stale-button' });
  }
}
