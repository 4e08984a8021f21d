import { ChannelType, RESTJSONErrorCodes as Code } from 'discord.js';
import { announce, directChannel, updateThread } from '../channels.ts';
import { Refusal } from '../errors.ts';
import { demand, sized } from '../limits/rules.ts';
import { channelPayload } from '../payloads.ts';
import { requirePermission, requireUnarchived, requireUnlocked, visibleChannel } from '../permissions.ts';
import { account } from './guilds.ts';
import { type Call, route } from './route.ts';

interface ThreadBody {
  name?: string;
  archived?: boolean;
  locked?: boolean;
  auto_archive_duration?: number;
}

export const channelRoutes = [
  route('GET', '/channels/{channel_id}', ({ state, params }) =>
    channelPayload(state, visibleChannel(state, params.channel_id)),
  ),
  route('PATCH', '/channels/{channel_id}', editThread),
  route('POST', '/channels/{channel_id}/messages/{message_id}/threads', startThread),
  route('POST', '/channels/{channel_id}/typing', ({ state, params }) => {
    visibleChannel(state, params.channel_id);
  }),
  route('PUT', '/channels/{channel_id}/thread-members/{user_id}', ({ state, params }) => {
    requireUnarchived(visibleChannel(state, params.channel_id));
  }),
  route('GET', '/channels/{channel_id}/thread-members/{user_id}', ({ state, params }) => {
    const { id, thread } = visibleChannel(state, params.channel_id);
    if (thread?.ownerId !== params.user_id)
      throw new Refusal(404, Code.UnknownMember, 'Unknown Member', { excused: true });
    return { id, user_id: params.user_id, join_timestamp: new Date(state.now()).toISOString(), flags: 0 };
  }),
  route('POST', '/users/@me/channels', openDirectMessages),
];

function startThread({ state, params, body }: Call<ThreadBody, 'channel_id' | 'message_id'>) {
  const parent = visibleChannel(state, params.channel_id);
  const { id } = state.message(params.message_id, parent.id);
  const { name = '', auto_archive_duration: autoArchiveMinutes = 1440 } = body;
  if (parent.type !== ChannelType.GuildText) {
    throw new Refusal(400, Code.CannotExecuteActionOnThisChannelType, 'Cannot execute action on this channel type');
  }
  requirePermission(state, parent, 'CreatePublicThreads');
  sized('thread name', name.trim(), 1, 100);
  demand([60, 1440, 4320, 10_080].includes(autoArchiveMinutes), 'auto_archive_duration is not one of the four allowed');
  if (state.channels.has(id)) {
    // This refusal is how a bot that retries learns that its first attempt worked.
    throw new Refusal(400, Code.ThreadAlreadyCreatedForMessage, 'A thread has already been created', { excused: true });
  }
  const thread = { parentId: parent.id, locked: false, autoArchiveMinutes };
  const channel = state.addChannel({ id, name, type: ChannelType.PublicThread, guildId: parent.guildId, thread });
  announce(state, channel, 'CREATE');
  return channelPayload(state, channel);
}

function editThread({ state, params, body: { name, archived, locked } }: Call<ThreadBody, 'channel_id'>) {
  const channel = visibleChannel(state, params.channel_id);
  if (!channel.thread) requirePermission(state, channel, 'ManageChannels');
  if (locked) requirePermission(state, channel, 'ManageThreads');
  requireUnlocked(channel);
  if (archived === undefined) requireUnarchived(channel);
  sized('thread name', name ?? channel.name, 1, 100);
  channel.name = name ?? channel.name;
  updateThread(state, channel, { archivedBy: archived ? 'bot' : undefined });
  return channelPayload(state, channel);
}

function openDirectMessages({ state, body }: Call<{ recipient_id: string }>) {
  return channelPayload(state, directChannel(state, account(state, body.recipient_id)));
}
