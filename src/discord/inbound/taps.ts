import { MessageFlags } from 'discord.js';
import { refuse } from '../../core/errors.ts';
import type { UserEvent } from '../../core/events.ts';
import { type Card, line } from '../cards/card.ts';
import { readCustomId, readPlace, readRecordId, type Tap } from '../cards/custom-id.ts';
import { taskName } from '../cards/parts.ts';
import { isPlainFromCard, receiptCard } from '../cards/receipt.ts';
import { settingsCard } from '../cards/settings.ts';
import { acknowledge, answer, update } from './answer.ts';
import type { TapContext } from './context.ts';
import { diffPage, showDiff } from './diff.ts';
import { formFor, needsForm } from './form.ts';
import { inboxItem, inboxPage, moveOn } from './inbox.ts';
import { eventOfTap } from './tap-events.ts';

/** These may yet be refused when the tap is answered. */
const TAKE_TIME = ['merge', 'merge-anyway', 'merge-pr', 'open-pr', 'review-again'];

/** Responses are returned and not awaited: if Discord rejects one, the `catch` must not try to send a second. */
export async function handleTap(context: TapContext): Promise<unknown> {
  const { interaction } = context;
  try {
    const tap = readCustomId(interaction.customId) ?? refuse({ code: 'stale-button' });
    const event = eventOfTap(tap, context.by);
    if (event) return submitTap(context, tap[1], event);
    if (!needsForm(tap)) return show(context, tap);

    const { view } = await context.post(tap[1]);
    // Checked before the form opens, so that nobody types an answer to a decision that is already made.
    if (view.kind === 'decision' && view.resolution) refuse({ code: 'already-decided', resolution: view.resolution });
    return interaction.showModal(formFor(tap, interaction, context.t));
  } catch (error) {
    return answer(context, () => Promise.reject(error));
  }
}

/** The tapped card shows the result, so the user gets an answer only if there is more to say. */
function submitTap(context: TapContext, id: string, event: UserEvent): Promise<void> {
  async function submit(): Promise<Card | undefined> {
    if (event.type === 'resume') context.teamById(id);
    else await context.post(id);
    const receipt = await context.services.engine.submit(event);
    return isPlainFromCard(receipt) ? undefined : receiptCard(receipt, context.t);
  }
  const place = readPlace(context.interaction.customId);
  if (place === undefined || event.type === 'details') return acknowledge(context, submit);
  const isOnlyBegun = TAKE_TIME.includes(event.type === 'decide' ? event.choice : event.type);
  return update(context, () => moveOn(context, place, id, submit, isOnlyBegun));
}

/** For the taps that change nothing that others see. */
function show(context: TapContext, tap: Tap): Promise<void> {
  const { interaction } = context;
  // A public card always shows its post, so nothing else may be put in its place.
  const inPlace = interaction.message.flags.has(MessageFlags.Ephemeral) ? update : answer;
  const picked = (): string | undefined =>
    interaction.isStringSelectMenu() ? readRecordId(interaction.values[0]) : undefined;
  switch (tap[0]) {
    case 'diff':
      return showDiff(context, tap[1]);
    case 'diff-page':
    case 'diff-menu':
      if (inPlace !== update) refuse({ code: 'stale-button' });
      return update(context, () => diffPage(context, tap), { keepsFiles: true });
    case 'files':
      return answer(context, () => keptFiles(context, tap[1]));
    case 'settings':
    case 'forget':
      if (inPlace !== update) refuse({ code: 'stale-button' });
      return update(context, () => settingsPage(context, tap[1], tap[2], picked()));
    case 'inbox':
      return inPlace(context, () => inboxPage(context, tap[2]));
    case 'inbox-item':
      return inPlace(context, () => inboxItem(context, tap[2], picked() ?? tap[1]));
    default:
      return refuse({ code: 'stale-button' });
  }
}

async function keptFiles(context: TapContext, postId: string): Promise<Card> {
  const { view } = await context.post(postId);
  if (view.kind !== 'work-kept') refuse({ code: 'stale-button' });
  return { blocks: [line('💾 ', taskName(view.task))], files: view.kept.files };
}

async function settingsPage(context: TapContext, teamId: string, page: number, item?: string): Promise<Card> {
  const { services, by } = context;
  if (item) await services.engine.submit({ type: 'forget', team: context.teamById(teamId).id, item, by });
  return settingsCard(services.engine.state(), context.teamById(teamId), page, context.t);
}
