import {
  type APIModalInteractionResponseCallbackData,
  ComponentType,
  type ModalSubmitInteraction,
  TextInputStyle,
} from 'discord.js';
import { carriesText } from '../../core/decisions/record.ts';
import { refuse } from '../../core/errors.ts';
import type { UserEvent } from '../../core/events.ts';
import { LIMITS } from '../../core/limits.ts';
import type { FromUser, Words } from '../../core/values.ts';
import type { Wording } from '../../language/wording.ts';
import type { Card } from '../cards/card.ts';
import { readCustomId, readPlace, type Tap } from '../cards/custom-id.ts';
import { receiptCard } from '../cards/receipt.ts';
import { answer, update } from './answer.ts';
import type { TapContext } from './context.ts';
import { InteractionContext } from './context.ts';
import { aboutFile } from './diff.ts';
import { moveOn } from './inbox.ts';
import { replyEvent } from './routing.ts';
import { withUploads } from './uploads.ts';

const FIELDS = { text: 'text', files: 'files' };

export function needsForm(tap: Tap): boolean {
  return tap[0] === 'reply' || tap[0] === 'diff-reply' || (tap[0] === 'decide' && carriesText(tap[2]));
}

export function formFor(
  tap: Tap,
  { customId, id }: TapContext['interaction'],
  t: Wording,
): APIModalInteractionResponseCallbackData {
  return {
    // A phone fills a form with old text if it has seen the same custom id before.
    custom_id: `${customId}/${id}`,
    title: t.cards.buttons[tap[2] === 'revise' || tap[2] === 'deny-with-note' ? tap[2] : 'reply'],
    components: [
      {
        type: ComponentType.Label,
        label: t.replies.form[tap[2] === 'deny-with-note' ? 'denial' : 'text'],
        component: { type: ComponentType.TextInput, custom_id: FIELDS.text, style: TextInputStyle.Paragraph },
      },
      {
        type: ComponentType.Label,
        label: t.replies.form.files,
        component: {
          type: ComponentType.FileUpload,
          custom_id: FIELDS.files,
          required: false,
          min_values: 0,
          max_values: LIMITS.attachments,
        },
      },
    ],
  };
}

export function handleForm(context: InteractionContext<ModalSubmitInteraction>): Promise<void> {
  const { interaction, services } = context;
  const place = readPlace(interaction.customId);
  if (place === undefined || !interaction.isFromMessage()) return answer(context, () => submitForm(context));
  const inInbox = new InteractionContext(interaction, services);
  const id = readCustomId(interaction.customId)?.[1] ?? '';
  return update(inInbox, () => moveOn(inInbox, place, id, () => submitForm(inInbox)));
}

async function submitForm(context: InteractionContext<ModalSubmitInteraction>): Promise<Card> {
  const { interaction, services, by } = context;
  const tap = readCustomId(interaction.customId);
  const typed = interaction.fields.fields.get(FIELDS.text);
  if (!tap || !needsForm(tap) || typed?.type !== ComponentType.TextInput) refuse({ code: 'stale-button' });

  const post = await context.post(tap[1]);
  const eventOf = (words: FromUser & Words): UserEvent =>
    tap[0] === 'decide'
      ? { type: 'decide', decision: post.id, choice: tap[2], ...words }
      : replyEvent(services.engine.state(), post, words);
  const text = tap[0] === 'diff-reply' ? await aboutFile(context, tap, typed.value) : typed.value;
  const uploaded = interaction.fields.fields.get(FIELDS.files);
  const attachments = uploaded?.type === ComponentType.FileUpload ? [...(uploaded.attachments?.values() ?? [])] : [];
  const receipt = await withUploads(attachments, services, (files) =>
    services.engine.submit(eventOf({ by, text, files })),
  );
  const { t } = context;
  return receiptCard(receipt, t, tap[0] === 'decide' ? t.decisions.chosen[tap[2]](by.name) : undefined);
}
