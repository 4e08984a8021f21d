import { resolveMember } from '../src/core/teams/queries.ts';
import { notice, verbatim } from '../src/discord/cards/card.ts';
import { ROOM } from '../src/discord/cards/parts.ts';
import * as option from './options.ts';
import { required, teamOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';
import { suggestMembers } from './suggestions.ts';

const LINES = { usual: 20, most: 1000 };

export const logs: Subcommand = {
  name: 'logs',
  options: [
    option.text('member', 'member', { required: true, suggest: suggestMembers }),
    option.count('lines', 'lines', LINES.most),
    option.team,
  ],
  async run(call) {
    const team = await teamOf(call);
    const { name } = resolveMember(team, required(call, 'member'));
    const wanted = call.interaction.options.getInteger('lines') ?? LINES.usual;
    const lines = await call.services.logs.tail(team.name, name, wanted);
    if (lines.length === 0) return notice(call.t.replies.emptyLog(name));
    return { blocks: [verbatim(lines.join('\n'), { room: ROOM.page, keep: 'end', fileName: `${name}.log` })] };
  },
};
