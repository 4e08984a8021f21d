import {
  RESTJSONErrorCodes as Code,
  InteractionType,
  MessageFlags,
  InteractionResponseType as Reply,
} from 'discord.js';
import { Refusal } from '../errors.ts';
import { ACK_DEADLINE_MS, wasDisturbed } from '../interactions.ts';
import { checkChoices } from '../limits/commands.ts';
import { checkModal } from '../limits/components.ts';
import { demand } from '../limits/rules.ts';
import { createMessage, type Draft, deleteMessage, editMessage } from '../messages.ts';
import { hasFlag, isEphemeral } from '../parts.ts';
import { messagePayload } from '../payloads.ts';
import type { Choice, Interaction, MessageBody, Modal } from '../records.ts';
import type { State } from '../state.ts';
import { type Call, route } from './route.ts';

const TOKEN_LIFE_MS = 15 * 60_000;
const WEBHOOK = '/webhooks/{webhook_id}/{webhook_token}';
const WEBHOOK_MESSAGE = `${WEBHOOK}/messages/{message_id}`;

type Callback = Call<{ type: Reply; data?: MessageBody & { choices?: Choice[] } }, 'interaction_token'>;
type OnMessage<Body = unknown> = Call<Body, 'webhook_token' | 'message_id'>;

export const interactionRoutes = [
  route('POST', '/interactions/{interaction_id}/{interaction_token}/callback', acknowledge),
  route('POST', WEBHOOK, followUp),
  route('GET', WEBHOOK_MESSAGE, (call) => messagePayload(call.state, addressed(call))),
  route('DELETE', WEBHOOK_MESSAGE, (call) => deleteMessage(call.state, addressed(call))),
  route('PATCH', WEBHOOK_MESSAGE, (call: OnMessage<MessageBody>) =>
    messagePayload(call.state, editMessage(call.state, addressed(call), call)),
  ),
];

function acknowledge(call: Callback) {
  const { state, params, query, body } = call;
  const interaction = state.interactions.get(params.interaction_token);
  if (!interaction) throw new Refusal(404, Code.UnknownInteraction, 'Unknown interaction');
  const afterMs = performance.now() - interaction.sentAt;
  const blame = { excused: wasDisturbed(state, interaction) };
  if (interaction.ack) {
    throw new Refusal(400, Code.InteractionHasAlreadyBeenAcknowledged, 'Interaction already acknowledged', blame);
  }
  if (afterMs > ACK_DEADLINE_MS) throw new Refusal(404, Code.UnknownInteraction, 'Unknown interaction: late', blame);
  demand(allowedReplies(interaction).includes(body.type), `callback type ${body.type} cannot answer this interaction`);

  apply(interaction, call);
  interaction.ack = { type: body.type, afterMs };
  return query.get('with_response') === 'true' ? callbackPayload(state, interaction) : undefined;
}

function allowedReplies({ type, source }: Interaction) {
  if (type === InteractionType.ApplicationCommandAutocomplete) return [Reply.ApplicationCommandAutocompleteResult];
  return [
    Reply.ChannelMessageWithSource,
    Reply.DeferredChannelMessageWithSource,
    ...(source ? [Reply.UpdateMessage, Reply.DeferredMessageUpdate] : []),
    ...(type === InteractionType.ModalSubmit ? [] : [Reply.Modal]),
  ];
}

function apply(interaction: Interaction, { state, body: { type, data = {} }, uploads }: Callback) {
  const { source } = interaction;
  if (type === Reply.ChannelMessageWithSource) {
    interaction.original = send(state, interaction, { body: data, uploads });
  } else if (type === Reply.DeferredChannelMessageWithSource) {
    const flags = ((data.flags ?? 0) & MessageFlags.Ephemeral) | MessageFlags.Loading;
    interaction.original = send(state, interaction, { body: { flags }, uploads: [] });
  } else if (type === Reply.UpdateMessage && source) {
    interaction.original = editMessage(state, state.message(source.id), { body: data, uploads });
  } else if (type === Reply.DeferredMessageUpdate) {
    interaction.original = source;
  } else if (type === Reply.Modal) {
    checkModal(data as Modal);
    interaction.modal = data as Modal;
  } else {
    checkChoices(data.choices ?? []);
    interaction.choices = data.choices;
  }
}

function callbackPayload(state: State, { id, type, ack, original }: Interaction) {
  return {
    interaction: {
      id,
      type,
      response_message_id: original?.id,
      response_message_loading: original && hasFlag(original, MessageFlags.Loading),
      response_message_ephemeral: original && isEphemeral(original),
    },
    resource: { type: ack?.type, message: original && messagePayload(state, original) },
  };
}

function followUp(call: Call<MessageBody, 'webhook_token'>) {
  const { state, params } = call;
  const interaction = acknowledged(state, params.webhook_token);
  const { original } = interaction;
  // The first follow-up to a deferred reply takes its place, and inherits who can see it.
  const isPending = original && hasFlag(original, MessageFlags.Loading);
  const message = isPending ? editMessage(state, original, call) : send(state, interaction, call);
  interaction.followUps.push(message);
  return messagePayload(state, message);
}

function send(state: State, { channelId }: Interaction, { body, uploads }: Draft) {
  const allowed_mentions = body.allowed_mentions ?? { parse: ['users'] };
  return createMessage(state, channelId, state.bot, { body: { ...body, allowed_mentions }, uploads });
}

function acknowledged(state: State, token: string) {
  const interaction = state.interactions.get(token);
  if (!interaction?.ack) {
    const excused = interaction && wasDisturbed(state, interaction);
    throw new Refusal(404, Code.UnknownWebhook, 'Unknown Webhook', { excused });
  }
  if (state.now() - interaction.createdAt > TOKEN_LIFE_MS) {
    throw new Refusal(401, Code.InvalidWebhookToken, 'Invalid Webhook Token: over 15 minutes old');
  }
  return interaction;
}

function addressed({ state, params: { webhook_token, message_id } }: OnMessage) {
  const { original } = acknowledged(state, webhook_token);
  return state.message(message_id === '@original' ? (original?.id ?? message_id) : message_id);
}
