import { ChannelType, type Client, Events, GatewayDispatchEvents, type Guild } from 'discord.js';
import { languageOfLocale } from '../../language/wording.ts';
import type { Application } from '../connection/application.ts';
import { ChannelApi } from '../connection/channel-api.ts';
import { KeyedQueues, RecentIds } from '../connection/collections.ts';
import { reasonOf } from '../connection/errors.ts';
import { DiscordRetry } from '../connection/retry.ts';
import type { OutboundDeps } from '../outbound/delivery.ts';
import { noticeDeletion } from '../outbound/show-post.ts';
import { type Allowed, createAccess } from './access.ts';
import type { Services } from './context.ts';
import { Inbox } from './message-reader.ts';
import { type Commands, createRouter } from './router.ts';

export interface Wiring extends Services {
  allowed: Allowed;
  commands: Commands;
}

/** Connects the gateway's events to what handles them, and gives the outbox what it shares with them. */
export function listen(client: Client, application: Application, wiring: Wiring, closed: AbortSignal): OutboundDeps {
  const { clock, logger, commands } = wiring;
  const access = createAccess(wiring.allowed, application.ownerId, client);
  const retry = new DiscordRetry(clock, logger);
  const shared = {
    ...wiring,
    api: new ChannelApi(client.rest),
    channels: new KeyedQueues(),
    // A bot's user has the id of its application.
    botId: application.id,
  };
  const deps: OutboundDeps = { ...shared, retry, claimed: new Set(), deleted: new RecentIds() };
  const homeOf = (channelId: string): string => {
    const channel = client.channels.cache.get(channelId);
    return (channel?.isThread() && channel.parentId) || channelId;
  };
  const inbox = new Inbox({ ...shared, access, homeOf, canReadMessages: application.messageContent }, retry, closed);
  const route = createRouter(commands, access, wiring);
  const report = (error: unknown): void => logger.warn({ reason: reasonOf(error) }, 'could not handle a Discord event');

  client.on(Events.Error, report);
  client.on(Events.InteractionCreate, (interaction) => route(interaction).catch(report));
  client.on(Events.GuildCreate, (guild) => greet(guild, wiring).catch(report));
  client.on(Events.ShardReconnecting, () => logger.debug({}, 'reconnecting to Discord'));
  client.on(Events.ShardReady, () => retry.wake());
  client.on(Events.ShardResume, () => retry.wake());
  // These are taken raw: they then have the shape that history has, and need no message cache.
  client.ws.on(GatewayDispatchEvents.GuildCreate, (guild) => inbox.catchUp(guild));
  client.ws.on(GatewayDispatchEvents.MessageCreate, (message) => inbox.hear(message));
  client.ws.on(GatewayDispatchEvents.MessageDelete, ({ id }) => noticeDeletion(deps, id).catch(report));
  client.ws.on(GatewayDispatchEvents.MessageDeleteBulk, ({ ids }: { ids: string[] }) => {
    for (const id of ids) noticeDeletion(deps, id).catch(report);
  });
  return deps;
}

async function greet(guild: Guild, { engine }: Services): Promise<void> {
  const channel = [guild.systemChannel, ...guild.channels.cache.values()].find(
    (candidate) =>
      candidate?.type === ChannelType.GuildText &&
      guild.members.me?.permissionsIn(candidate).has(['ViewChannel', 'SendMessages']),
  );
  if (!channel) return;
  const destination = { guildId: guild.id, channelId: channel.id, language: languageOfLocale(guild.preferredLocale) };
  await engine.submit({ type: 'guild-joined', destination });
}
