import { resolveMember } from '../src/core/teams/queries.ts';
import { notice } from '../src/discord/cards/card.ts';
import * as option from './options.ts';
import { required, teamOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';
import { suggestMembers } from './suggestions.ts';

export const remove: Subcommand = {
  name: 'remove',
  options: [option.text('member', 'member', { required: true, suggest: suggestMembers }), option.team],
  async run(call) {
    const team = await teamOf(call);
    const { name } = resolveMember(team, required(call, 'member'));
    await call.services.engine.submit({ type: 'remove', team: team.id, member: name, by: call.by });
    return notice(call.t.replies.removed(name, team.name));
  },
};
