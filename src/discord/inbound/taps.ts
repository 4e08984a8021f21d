import { MessageFlags } from 'discord.js';
import { refuse } from '../../core/errors.ts';
import type { UserEvent } from '../../core/events.ts';
import { type Card, line } from '../cards/card.ts';
import { readCustomId, readRecordId, type Tap } from '../cards/custom-id.ts';
import { diffCard } from '../cards/outcome.ts';
import { taskName } from '../cards/parts.ts';
import { receiptCard } from '../cards/receipt.ts';
import { settingsCard } from '../cards/settings.ts';
import { acknowledge, answer, update } from './answer.ts';
import type { TapContext } from './context.ts';
import { formFor, needsForm } from './form.ts';

type Verb = Tap[0];

type TapAction =
  /** Submits the event. The tapped card shows the result, so the user usually gets no answer. */
  | { submit: UserEvent }
  /** Submits the event, and tells the user the result in private. */
  | { submitAndAnswer: UserEvent }
  /** Shows the user a card in private. */
  | { answer: () => Promise<Card> }
  /** Replaces the private message that was tapped. The id in the tap need not be a post's. */
  | { replace: () => Promise<Card> }
  /** Asks for text and files, which `submitForm` then submits. */
  | { openForm: true };

/** What each button and menu does. A verb in `Tap` that has no entry here does not compile. */
const ACTIONS: { [V in Verb]: (tap: Tap & { 0: V }, context: TapContext) => TapAction } = {
  decide: (tap, { by }) =>
    needsForm(tap) ? { openForm: true } : { submit: { type: 'decide', decision: tap[1], choice: tap[2], by } },
  option: ([, decision, option], { by }) => ({ submit: { type: 'decide', decision, choice: 'option', option, by } }),
  merge: ([, outcome], { by }) => ({ submit: { type: 'merge', outcome, by } }),
  'merge-anyway': ([, outcome], { by }) => ({ submit: { type: 'merge-anyway', outcome, by } }),
  retry: ([, task], { by }) => ({ submit: { type: 'retry', task, by } }),
  files: ([, post], context) => ({ answer: () => keptFiles(context, post) }),
  'open-pr': ([, outcome], { by }) => ({ submit: { type: 'open-pr', outcome, by } }),
  cancel: ([, task], { by }) => ({ submitAndAnswer: { type: 'cancel', task, by } }),
  details: ([, outcome], { by }) => ({ submitAndAnswer: { type: 'details', outcome, by } }),
  diff: ([, outcome], context) => ({ answer: () => diffOf(context, outcome) }),
  reply: () => ({ openForm: true }),
  settings: ([, team, page], context) => ({ replace: () => settingsPage(context, team, page) }),
  forget: ([, team, page], context) => ({ replace: () => forgetSelected(context, team, page) }),
};

/** Responses are returned and not awaited: if Discord rejects one, the `catch` must not try to send a second. */
export async function handleTap(context: TapContext): Promise<unknown> {
  const { interaction } = context;
  const { engine } = context.services;
  try {
    const tap = readCustomId(interaction.customId) ?? refuse({ code: 'stale-button' });
    const action = actionOf(tap, context);
    if ('replace' in action) {
      // A public card always shows its post, so nothing else may be put in its place.
      if (!interaction.message.flags.has(MessageFlags.Ephemeral)) refuse({ code: 'stale-button' });
      return update(context, await action.replace());
    }

    const { view } = await context.post(tap[1]);
    if ('submit' in action) {
      return acknowledge(context, async () => {
        const receipt = await engine.submit(action.submit);
        return receipt.kind === 'ok' ? undefined : receiptCard(receipt, context.t);
      });
    }
    if ('submitAndAnswer' in action) {
      return answer(context, async () => receiptCard(await engine.submit(action.submitAndAnswer), context.t));
    }
    if ('answer' in action) return answer(context, action.answer);

    // Checked before the form opens, so that nobody types an answer to a decision that is already made.
    if (view.kind === 'decision' && view.resolution) refuse({ code: 'already-decided', resolution: view.resolution });
    return interaction.showModal(formFor(tap, interaction.id, context.t));
  } catch (error) {
    return answer(context, () => Promise.reject(error));
  }
}

function actionOf<V extends Verb>(tap: Tap & { 0: V }, context: TapContext): TapAction {
  return ACTIONS[tap[0] as V](tap, context);
}

async function diffOf({ services: { engine, projects }, t }: TapContext, outcomeId: string): Promise<Card> {
  const outcome = await engine.find('outcomes', outcomeId);
  return outcome?.work ? diffCard(await projects.diff(outcome), t) : refuse({ code: 'stale-button' });
}

async function keptFiles(context: TapContext, postId: string): Promise<Card> {
  const { view } = await context.post(postId);
  if (view.kind !== 'work-kept') refuse({ code: 'stale-button' });
  return { blocks: [line('💾 ', taskName(view.task))], files: view.kept.files };
}

async function settingsPage(context: TapContext, teamId: string, page: number): Promise<Card> {
  return settingsCard(context.teamById(teamId), page, context.t);
}

async function forgetSelected(context: TapContext, teamId: string, page: number): Promise<Card> {
  const { interaction, services, by } = context;
  if (interaction.isStringSelectMenu()) {
    const team = context.teamById(teamId).id;
    await services.engine.submit({ type: 'forget', team, item: readRecordId(interaction.values[0]), by });
  }
  return settingsPage(context, teamId, page);
}
