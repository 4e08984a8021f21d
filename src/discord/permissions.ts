import { PermissionsBitField, type PermissionsString } from 'discord.js';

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
