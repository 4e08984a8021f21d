// Changes to guilds, channels and threads, each with the gateway event that announces it.
import { ChannelType, GatewayIntentBits as Intent } from 'discord.js';
import { channelPayload, guildCreatePayload } from './payloads.ts';
import type { Account, Channel } from './records.ts';
import type { State } from './state.ts';

export function joinGuild(state: State, name: string) {
  const guild = { id: state.nextId(), name, botRoleId: state.nextId() };
  state.guilds.set(guild.id, guild);
  const channel = state.addChannel({ name: 'general', guildId: guild.id });
  state.gateway.dispatch('GUILD_CREATE', guildCreatePayload(state, guild), Intent.Guilds);
  return { guildId: guild.id, channelId: channel.id };
}

export function directChannel(state: State, recipient: Account) {
  const open = [...state.channels.values()].find((channel) => channel.recipient?.id === recipient.id);
  return open ?? state.addChannel({ type: ChannelType.DM, name: recipient.username, recipient });
}

export function announce(state: State, channel: Channel, change: 'CREATE' | 'UPDATE' | 'DELETE') {
  const event = `${channel.thread ? 'THREAD' : 'CHANNEL'}_${change}`;
  state.gateway.dispatch(event, channelPayload(state, channel), Intent.Guilds);
}

export function updateThread(state: State, channel: Channel, change: Partial<NonNullable<Channel['thread']>>) {
  if (!channel.thread) throw new Error(`#${channel.name} is not a thread`);
  Object.assign(channel.thread, change);
  announce(state, channel, 'UPDATE');
}

export function deleteChannel(state: State, channel: Channel) {
  const threads = [...state.channels.values()].filter(({ thread }) => thread?.parentId === channel.id);
  for (const { id } of [channel, ...threads]) {
    for (const message of state.messagesIn(id)) {
      state.messages.delete(message.id);
      state.deleted.add(message.id);
    }
    state.channels.delete(id);
    state.deleted.add(id);
  }
  announce(state, channel, 'DELETE');
}
