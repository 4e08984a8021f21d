import {
  type APIApplication,
  type APIGuildMember,
  type APIOverwrite,
  type APIRole,
  ApplicationFlags,
  ChannelType,
  PermissionFlagsBits,
  PermissionsBitField,
  type PermissionsString,
  REST,
  type RESTGetAPICurrentUserGuildsResult,
  type RESTGetAPIGuildChannelsResult,
  Routes,
} from 'discord.js';
import { WORDING } from '../../language/wording.ts';
import { connectionError } from './errors.ts';

export const REQUIRED_PERMISSIONS = [
  'ViewChannel',
  'SendMessages',
  'EmbedLinks',
  'AttachFiles',
  'ReadMessageHistory',
  'CreatePublicThreads',
  'SendMessagesInThreads',
] as const satisfies PermissionsString[];

export function missingPermissions(granted: bigint): (typeof REQUIRED_PERMISSIONS)[number][] {
  const held = new PermissionsBitField(granted);
  return REQUIRED_PERMISSIONS.filter((permission) => !held.has(permission));
}

export interface Account {
  token: string;
  apiUrl: string;
}

export interface Application {
  id: string;
  name: string;
  ownerId: string | undefined;
  messageContent: boolean;
  /** If so, Discord sends commands and taps to that URL, and none of them reaches the bot. */
  hasInteractionsEndpoint: boolean;
  inviteLink: string;
}

export interface Server {
  name: string;
  /** `missing` names permissions as Discord's settings do. */
  channels: { name: string; missing: string[] }[];
}

const MESSAGE_CONTENT = ApplicationFlags.GatewayMessageContent | ApplicationFlags.GatewayMessageContentLimited;

/** Throws a `UserError`, whose message names the fix. */
export function inspectApplication(account: Account): Promise<Application> {
  return inspect(account, fetchApplication);
}

/** Throws a `UserError`, whose message names the fix. */
export function inspectServers(account: Account): Promise<Server[]> {
  return inspect(account, async (rest) => {
    const [bot, guilds] = await Promise.all([
      rest.get(Routes.user()) as Promise<{ id: string }>,
      rest.get(Routes.userGuilds()) as Promise<RESTGetAPICurrentUserGuildsResult>,
    ]);
    return Promise.all(guilds.map(async ({ id, name }) => ({ name, channels: await fetchChannels(rest, id, bot.id) })));
  });
}

export async function fetchApplication(rest: REST, signal?: AbortSignal): Promise<Application> {
  const application = (await rest.get(Routes.currentApplication(), { signal })) as APIApplication;
  const { id, name, team, owner, flags } = application;
  const permissions = PermissionsBitField.resolve(REQUIRED_PERMISSIONS);
  return {
    id,
    name,
    // The `owner` of a team's application is a placeholder account.
    ownerId: team?.owner_user_id ?? owner?.id,
    messageContent: (flags & MESSAGE_CONTENT) !== 0,
    hasInteractionsEndpoint: Boolean(application.interactions_endpoint_url),
    inviteLink: `https://discord.com/oauth2/authorize?client_id=${id}&scope=bot+applications.commands&permissions=${permissions}`,
  };
}

async function inspect<T>(account: Account, look: (rest: REST) => Promise<T>): Promise<T> {
  try {
    return await look(new REST({ api: account.apiUrl, retries: 1 }).setToken(account.token));
  } catch (error) {
    throw connectionError(error, account.apiUrl);
  }
}

async function fetchChannels(rest: REST, guildId: string, botId: string): Promise<Server['channels']> {
  const [member, roles, channels] = await Promise.all([
    rest.get(Routes.guildMember(guildId, botId)) as Promise<APIGuildMember>,
    rest.get(Routes.guildRoles(guildId)) as Promise<APIRole[]>,
    rest.get(Routes.guildChannels(guildId)) as Promise<RESTGetAPIGuildChannelsResult>,
  ]);
  const held = roles.filter(({ id }) => id === guildId || member.roles.includes(id));
  const inServer = union(held.map((role) => role.permissions));
  return channels
    .filter((channel) => channel.type === ChannelType.GuildText)
    .map(({ name, permission_overwrites: overwrites = [] }) => {
      const granted = applyOverwrites(inServer, overwrites, [[guildId], member.roles, [botId]]);
      return { name, missing: missingPermissions(granted).map((key) => WORDING.en.replies.permissions[key]) };
    });
}

/** Discord applies a channel's overwrites in layers: everyone's, then all roles' together, then the member's own. */
function applyOverwrites(inServer: bigint, overwrites: APIOverwrite[], layers: string[][]): bigint {
  if (inServer & PermissionFlagsBits.Administrator) return inServer;
  return layers.reduce((granted, ids) => {
    const layer = overwrites.filter(({ id }) => ids.includes(id));
    return (granted & ~union(layer.map(({ deny }) => deny))) | union(layer.map(({ allow }) => allow));
  }, inServer);
}

function union(bitfields: string[]): bigint {
  return bitfields.reduce((all, bits) => all | BigInt(bits), 0n);
}
