import {
  type AutocompleteInteraction,
  ChannelType,
  type Client,
  Events,
  GatewayDispatchEvents,
  type Guild,
  type Interaction,
} from 'discord.js';
import { refuse, UserError } from '../../core/errors.ts';
import { languageOfLocale } from '../../language/wording.ts';
import { notice, present } from '../cards/card.ts';
import type { Application } from '../connection/application.ts';
import { ChannelApi } from '../connection/channel-api.ts';
import { KeyedQueues, RecentIds } from '../connection/collections.ts';
import { stackOf } from '../connection/errors.ts';
import { DiscordRetry } from '../connection/retry.ts';
import type { OutboundDeps } from '../outbound/delivery.ts';
import { writeLabel } from '../outbound/markdown.ts';
import { handleDeletion } from '../outbound/show-post.ts';
import { type Access, type Allowed, createAccess, rolesOf } from './access.ts';
import { answer } from './answer.ts';
import { type Commands, InteractionContext, type Services, type Suggestion } from './context.ts';
import { Directory } from './directory.ts';
import { handleForm } from './form.ts';
import { MessageReader } from './message-reader.ts';
import { handleTap } from './taps.ts';
import type { TranscriptionService } from './transcribe.ts';

/** Discord's limits on autocomplete. */
const CHOICE_COUNT = 25;
const CHOICE_LENGTH = 100;

export interface GatewayDeps extends Services {
  allowed: Allowed;
  commands: Commands;
  transcription: TranscriptionService | undefined;
}

/** Attaches a handler to each gateway event. Returns what sending posts needs, since both share the channel queues. */
export function listen(
  client: Client,
  application: Application,
  options: GatewayDeps,
  closed: AbortSignal,
): OutboundDeps {
  const { clock, logger, commands } = options;
  const access = createAccess(options.allowed, application.ownerId, client);
  const retry = new DiscordRetry(clock, logger);
  const shared = {
    ...options,
    api: new ChannelApi(client.rest),
    channels: new KeyedQueues(),
    // A bot's user has the id of its application.
    botId: application.id,
  };
  const deps: OutboundDeps = { ...shared, retry, unrecorded: new Set(), deleted: new RecentIds() };
  const messages = new MessageReader(
    {
      ...shared,
      access,
      directory: new Directory(client),
      canReadMessages: application.messageContent,
      lastTalk: new Map(),
    },
    retry,
    closed,
  );
  const handleInteraction = interactionHandler(commands, access, options);
  const report = (error: unknown): void => logger.warn({ reason: stackOf(error) }, 'could not handle a Discord event');

  client.on(Events.Error, report);
  client.on(Events.InteractionCreate, (interaction) => handleInteraction(interaction).catch(report));
  client.on(Events.GuildCreate, (guild) => welcome(guild, options).catch(report));
  client.on(Events.ShardReconnecting, () => logger.debug({}, 'reconnecting to Discord'));
  client.on(Events.ShardReady, () => retry.wake());
  client.on(Events.ShardResume, () => retry.wake());
  // Raw events have the same shape as messages read from history, and work without discord.js's message cache.
  client.ws.on(GatewayDispatchEvents.Ready, () =>
    messages.catchUpDirect(present([application.ownerId, ...options.allowed.users])),
  );
  client.ws.on(GatewayDispatchEvents.GuildCreate, (guild) => messages.catchUp(guild));
  client.ws.on(GatewayDispatchEvents.MessageCreate, (message) => messages.receive(message));
  client.ws.on(GatewayDispatchEvents.MessageUpdate, (message) => messages.receiveUpdate(message));
  client.ws.on(GatewayDispatchEvents.MessageDelete, ({ id }) => handleDeletion(deps, id).catch(report));
  client.ws.on(GatewayDispatchEvents.MessageDeleteBulk, ({ ids }: { ids: string[] }) => {
    for (const id of ids) handleDeletion(deps, id).catch(report);
  });
  return deps;
}

async function welcome(guild: Guild, { engine }: Services): Promise<void> {
  const channel = [guild.systemChannel, ...guild.channels.cache.values()].find(
    (candidate) =>
      candidate?.type === ChannelType.GuildText &&
      guild.members.me?.permissionsIn(candidate).has(['ViewChannel', 'SendMessages']),
  );
  if (!channel) return;
  const destination = { guildId: guild.id, channelId: channel.id, language: languageOfLocale(guild.preferredLocale) };
  await engine.submit({ type: 'guild-joined', destination });
}

/** Every command, tap, form and autocomplete request passes through here, so none can skip the access check. */
function interactionHandler(
  commands: Commands,
  access: Access,
  services: Services,
): (interaction: Interaction) => Promise<unknown> {
  // Discord may deliver an interaction twice, and a slow phone may send a form twice.
  const seen = new RecentIds();

  return async (interaction) => {
    if (!seen.add(interaction.id)) return;
    const isAllowed = await access(interaction.user.id, rolesOf(interaction));
    if (!isAllowed) services.logger.info({ user: interaction.user.id }, 'turned away a user who is not allowed');

    if (interaction.isAutocomplete()) {
      return interaction.respond(
        isAllowed ? await choicesFor(new InteractionContext(interaction, services), commands) : [],
      );
    }
    if (
      interaction.isContextMenuCommand() ||
      interaction.isPrimaryEntryPointCommand() ||
      interaction.isMenuActionItem()
    )
      return;
    if (!isAllowed) {
      const context = new InteractionContext(interaction, services);
      return answer(context, async () => notice(context.t.replies.notAllowed));
    }
    if (interaction.isChatInputCommand()) {
      const context = new InteractionContext(interaction, services);
      return answer(context, () => commands.run(context));
    }
    if (interaction.isModalSubmit()) {
      const context = new InteractionContext(interaction, services);
      const isNew = seen.add(interaction.customId);
      return isNew ? handleForm(context) : answer(context, async () => refuse({ code: 'stale-button' }));
    }
    return handleTap(new InteractionContext(interaction, services));
  };
}

async function choicesFor(
  context: InteractionContext<AutocompleteInteraction>,
  commands: Commands,
): Promise<Suggestion[]> {
  const { mask, logger } = context.services;
  const suggestions = await commands.suggest(context).catch((error: unknown) => {
    if (!(error instanceof UserError)) logger.warn({ reason: stackOf(error) }, 'could not make suggestions');
    return [];
  });
  return suggestions
    .filter(({ value }) => value.length <= CHOICE_LENGTH && mask(value) === value)
    .slice(0, CHOICE_COUNT)
    .map(({ name, value }) => ({ name: writeLabel(name, CHOICE_LENGTH, mask), value }));
}
