import { type APIGuildMember, type Client, type Interaction, Routes } from 'discord.js';
import { ignoreRefusal } from '../connection/errors.ts';

export interface Allowed {
  users: string[];
  roles: string[];
}

/** `roles` is unset where Discord does not send them: in direct messages and in a channel's history. */
export type Access = (userId: string, roles: readonly string[] | undefined) => Promise<boolean>;

export function createAccess(allowed: Allowed, ownerId: string | undefined, client: Client): Access {
  async function rolesInEveryServer(userId: string): Promise<string[]> {
    const lookups = client.guilds.cache.map(({ id }) =>
      (client.rest.get(Routes.guildMember(id, userId)) as Promise<APIGuildMember>).catch(ignoreRefusal),
    );
    return (await Promise.all(lookups)).flatMap((member) => member?.roles ?? []);
  }

  return async (userId, roles) => {
    if (userId === ownerId || allowed.users.includes(userId)) return true;
    if (allowed.roles.length === 0) return false;
    return (roles ?? (await rolesInEveryServer(userId))).some((role) => allowed.roles.includes(role));
  };
}

export function rolesOf({ member }: Interaction): string[] | undefined {
  if (!member) return undefined;
  return Array.isArray(member.roles) ? member.roles : [...member.roles.cache.keys()];
}
