import { ChannelType, type Client, Routes } from 'discord.js';
import { ignoreRefusal } from '../connection/errors.ts';

/** What the bot knows of channels and roles, and of who may read what. */
export class Directory {
  readonly #client: Client;

  constructor(client: Client) {
    this.#client = client;
  }

  /** The channel that a thread is in. For any other channel, the channel itself. */
  parentOf(channelId: string): string {
    const channel = this.#client.channels.cache.get(channelId);
    return (channel?.isThread() && channel.parentId) || channelId;
  }

  /** The channel that holds the message that a thread began with. A forum's thread holds its own. */
  starterChannelOf(channelId: string): string | undefined {
    const channel = this.#client.channels.cache.get(channelId);
    if (channel?.type !== ChannelType.PublicThread && channel?.type !== ChannelType.AnnouncementThread)
      return undefined;
    return channel.parent?.isThreadOnly() ? channel.id : channel.parent?.id;
  }

  /** Discord gives the bot a role with its own name, which the mention picker offers beside it. */
  botRoleIn(guildId: string | undefined): string | undefined {
    const { guilds, user } = this.#client;
    return guilds.cache.get(guildId ?? '')?.roles.cache.find(({ tags }) => user && tags?.botId === user.id)?.id;
  }

  /** Of a channel or a role of this server. */
  nameOf(guildId: string | undefined, id: string): string | undefined {
    const guild = this.#client.guilds.cache.get(guildId ?? '');
    return (guild?.channels.cache.get(id) ?? guild?.roles.cache.get(id))?.name;
  }

  /** The bot may see more than a user does, and must not lend them its eyes. */
  async mayRead(userId: string, channelId: string): Promise<boolean> {
    const { channels, rest } = this.#client;
    const channel = await channels.fetch(channelId);
    if (!channel || channel.isDMBased()) return channel?.type === ChannelType.DM && channel.recipientId === userId;

    const member = await channel.guild.members.fetch({ user: userId, force: true, cache: false });
    const granted = channel.permissionsFor(member);
    if (!granted?.has(['ViewChannel', 'ReadMessageHistory'])) return false;
    if (channel.type !== ChannelType.PrivateThread || granted.has('ManageThreads')) return true;
    return Boolean(await rest.get(Routes.threadMembers(channelId, userId)).catch(ignoreRefusal));
  }
}
