// The user's end of an interaction: sending it, and waiting for what the bot makes of it.
import { randomUUID } from 'node:crypto';
import { MessageFlags, InteractionResponseType as Reply } from 'discord.js';
import { MAX_FILE_BYTES } from './limits/message.ts';
import { hasFlag } from './parts.ts';
import { channelPayload, memberPayload, messagePayload, userPayload } from './payloads.ts';
import { botPermissions, INVITED } from './permissions.ts';
import type { Interaction, Message } from './records.ts';
import type { State } from './state.ts';
import { messageView } from './views.ts';

export const ACK_DEADLINE_MS = 3000;
/** A deferred update owes the user nothing more, so silence after one is an answer too. */
const DEFERRED_UPDATE_GRACE_MS = 2000;

export type Answer = ReturnType<typeof answerView>;
type Act = Pick<Interaction, 'type' | 'user' | 'channelId' | 'source'>;

export const wasDisturbed = (state: State, interaction: Interaction) =>
  state.disturbances !== interaction.disturbancesBefore;

export async function interact(state: State, act: Act, data: object) {
  if (!state.gateway.connected) throw new Error('The application did not respond: the bot is not connected');
  const interaction: Interaction = {
    ...act,
    id: state.nextId(),
    token: randomUUID(),
    createdAt: state.now(),
    sentAt: performance.now(),
    disturbancesBefore: state.disturbances,
    followUps: [],
  };
  const editsBefore = act.source?.edits;
  state.interactions.set(interaction.token, interaction);
  state.gateway.dispatch('INTERACTION_CREATE', { ...interactionPayload(state, interaction), data });

  const ack = await state.changes.within(ACK_DEADLINE_MS, () => interaction.ack);
  if (!ack) {
    const complaint = `The application did not respond within 3 s to ${JSON.stringify(data)}`;
    if (!wasDisturbed(state, interaction)) state.violations.push(complaint);
    throw new Error(complaint);
  }
  const { original, followUps } = interaction;
  if (ack.type === Reply.DeferredMessageUpdate) {
    await state.changes.within(DEFERRED_UPDATE_GRACE_MS, () => followUps.length || original?.edits !== editsBefore);
    return answerView(state, interaction, followUps[0] ?? original);
  }
  const isPending = () => original && hasFlag(original, MessageFlags.Loading) && !state.deleted.has(original.id);
  await state.changes.until(() => !isPending(), { what: `the deferred answer to ${JSON.stringify(data)}` });
  return answerView(state, interaction, original);
}

function answerView(state: State, { ack, modal, choices, followUps }: Interaction, shown?: Message) {
  const message = shown && messageView(state, shown);
  return {
    content: message?.text ?? '',
    ephemeral: message?.ephemeral ?? false,
    files: message?.files ?? [],
    buttons: message?.buttons ?? [],
    message,
    modal,
    choices,
    ackMs: ack?.afterMs ?? Number.NaN,
    /** Waits for a further message in answer to the same interaction. */
    followUp: async (index = 0) =>
      messageView(state, await state.changes.until(() => followUps[index], { what: 'a follow-up' })),
  };
}

function interactionPayload(state: State, { id, token, type, user, channelId, source }: Interaction) {
  const channel = state.channel(channelId);
  const { guildId } = channel;
  const inGuild = {
    guild_id: guildId,
    guild_locale: 'en-US',
    member: { ...memberPayload(user), permissions: String(INVITED) },
  };
  return {
    id,
    token,
    type,
    version: 1,
    application_id: state.bot.id,
    channel_id: channelId,
    channel: channelPayload(state, channel),
    message: source && messagePayload(state, source),
    locale: user.locale,
    app_permissions: String(botPermissions(state, channel).bitfield),
    attachment_size_limit: MAX_FILE_BYTES,
    entitlements: [],
    authorizing_integration_owners: { 0: guildId ?? '0' },
    context: guildId ? 0 : 1,
    ...(guildId ? inGuild : { user: userPayload(user) }),
  };
}
