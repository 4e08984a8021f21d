import { readName } from '../src/core/parse-input.ts';
import { readRoster } from '../src/core/teams/read-roster.ts';
import { notice } from '../src/discord/cards/card.ts';
import { listOf } from '../src/language/phrasing.ts';
import * as option from './options.ts';
import { clearable, optional, required, teamOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';

export const add: Subcommand = {
  name: 'add',
  options: [
    option.text('member', 'newMember', { required: true }),
    option.text('role', 'role'),
    option.model,
    option.machine,
    option.team,
  ],
  async run(call) {
    const team = await teamOf(call);
    const member = required(call, 'member');
    await call.services.engine.submit({
      type: 'add',
      team: team.id,
      member,
      role: optional(call, 'role'),
      model: clearable(call, 'model'),
      machine: optional(call, 'machine'),
      by: call.by,
    });
    return notice(call.t.replies.added(listOf(readRoster(member).map(({ name }) => readName(name))), team.name));
  },
};
