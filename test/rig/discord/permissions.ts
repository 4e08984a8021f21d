import { RESTJSONErrorCodes as Code, PermissionsBitField, type PermissionsString } from 'discord.js';
import { Refusal } from './errors.ts';
import type { Channel } from './records.ts';
import type { State } from './state.ts';

/** What the invite link asks for. A bot that needs more has a bug. */
export const INVITED = PermissionsBitField.resolve([
  'ViewChannel',
  'SendMessages',
  'EmbedLinks',
  'AttachFiles',
  'ReadMessageHistory',
  'CreatePublicThreads',
  'SendMessagesInThreads',
]);

export function botPermissions(state: State, channel: Channel) {
  const { denied = 0n } = channel.thread ? state.channel(channel.thread.parentId) : channel;
  return new PermissionsBitField(INVITED & ~denied);
}

/** The channel, provided that the bot can see it. */
export function visibleChannel(state: State, id: string) {
  const channel = state.channel(id);
  if (botPermissions(state, channel).has('ViewChannel')) return channel;
  throw new Refusal(403, Code.MissingAccess, 'Missing Access', { excused: true });
}

export function requirePermission(state: State, channel: Channel, permission: PermissionsString) {
  if (botPermissions(state, channel).has(permission)) return;
  const excused = new PermissionsBitField(INVITED).has(permission);
  throw new Refusal(403, Code.MissingPermissions, 'Missing Permissions', { excused });
}

export function requireUnlocked({ thread }: Channel) {
  if (thread?.locked) throw new Refusal(403, Code.ThreadLocked, 'Thread is locked', { excused: true });
}

export function requireUnarchived({ thread }: Channel) {
  if (!thread?.archivedBy) return;
  const excused = thread.archivedBy === 'test';
  throw new Refusal(400, Code.InvalidActionOnArchivedThread, 'Thread is archived', { excused });
}
