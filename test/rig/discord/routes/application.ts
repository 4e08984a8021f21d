import { ApplicationCommandType, ApplicationFlags, TeamMemberMembershipState } from 'discord.js';
import { checkCommands } from '../limits/commands.ts';
import { userPayload } from '../payloads.ts';
import type { CommandNode } from '../records.ts';
import type { State } from '../state.ts';
import { type Call, route } from './route.ts';

const GLOBAL_COMMANDS = '/applications/{application_id}/commands';
const GUILD_COMMANDS = '/applications/{application_id}/guilds/{guild_id}/commands';

export const applicationRoutes = [
  route('GET', '/gateway/bot', ({ state: { gateway } }) => ({
    url: gateway.url,
    shards: 1,
    session_start_limit: { total: 1000, remaining: 1000 - gateway.identifies, reset_after: 0, max_concurrency: 1 },
  })),
  route('GET', '/applications/@me', ({ state }) => application(state)),
  route('GET', '/oauth2/applications/@me', ({ state }) => application(state)),
  route('GET', '/users/@me', ({ state }) => userPayload(state.bot)),
  route('GET', GLOBAL_COMMANDS, ({ state }) => state.commands.get('global') ?? []),
  route('GET', GUILD_COMMANDS, ({ state, params }) => state.commands.get(params.guild_id) ?? []),
  route('PUT', GLOBAL_COMMANDS, ({ state, body }: Call<CommandNode[]>) => register(state, body)),
  route('PUT', GUILD_COMMANDS, ({ state, params, body }: Call<CommandNode[], 'guild_id'>) =>
    register(state, body, state.guild(params.guild_id).id),
  ),
];

function application({ bot, owner, options }: State) {
  const teamId = '1'.repeat(18);
  const head = { user: userPayload(owner), team_id: teamId, membership_state: TeamMemberMembershipState.Accepted };
  const team = { id: teamId, name: 'Developers', icon: null, owner_user_id: owner.id, members: [head] };
  return {
    id: bot.id,
    name: bot.username,
    description: '',
    icon: null,
    bot: userPayload(bot),
    bot_public: false,
    flags: options.messageContent ? ApplicationFlags.GatewayMessageContentLimited : 0,
    // A team's application names a placeholder account as its owner, which is nobody's.
    owner: userPayload(options.teamOwned ? { ...owner, id: teamId, username: `team${teamId}` } : owner),
    team: options.teamOwned ? team : null,
  };
}

function register(state: State, commands: CommandNode[], guildId?: string) {
  checkCommands(commands);
  const registered = commands.map((command) => ({
    type: ApplicationCommandType.ChatInput,
    ...command,
    id: state.nextId(),
    application_id: state.bot.id,
    guild_id: guildId,
  }));
  state.commands.set(guildId ?? 'global', registered);
  return registered;
}
