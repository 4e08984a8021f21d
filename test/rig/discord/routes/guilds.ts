import { RESTJSONErrorCodes as Code } from 'discord.js';
import { Refusal } from '../errors.ts';
import { channelPayload, guildPayload, memberPayload, userPayload } from '../payloads.ts';
import { INVITED } from '../permissions.ts';
import type { State } from '../state.ts';
import { route } from './route.ts';

export const guildRoutes = [
  route('GET', '/users/@me/guilds', ({ state }) =>
    [...state.guilds.values()].map(({ id, name }) => ({
      id,
      name,
      icon: null,
      features: [],
      permissions: String(INVITED),
    })),
  ),
  route('GET', '/users/@me/guilds/{guild_id}/member', ({ state }) => memberPayload(state.bot)),
  route('GET', '/users/{user_id}', ({ state, params }) => userPayload(account(state, params.user_id))),
  route('GET', '/guilds/{guild_id}', ({ state, params }) => guildPayload(state, state.guild(params.guild_id))),
  route(
    'GET',
    '/guilds/{guild_id}/roles',
    ({ state, params }) => guildPayload(state, state.guild(params.guild_id)).roles,
  ),
  route('GET', '/guilds/{guild_id}/channels', ({ state, params }) =>
    state
      .channelsOf(state.guild(params.guild_id).id)
      .filter(({ thread }) => !thread)
      .map((channel) => channelPayload(state, channel)),
  ),
  route('GET', '/guilds/{guild_id}/members/{user_id}', ({ state, params }) =>
    memberPayload(params.user_id === '@me' ? state.bot : account(state, params.user_id)),
  ),
];

export function account(state: State, id: string) {
  const found = state.accounts.get(id);
  if (!found) throw new Refusal(404, Code.UnknownUser, 'Unknown User');
  return found;
}
