import { notice } from '../src/discord/cards/card.ts';
import * as option from './options.ts';
import { teamOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';

export const pause: Subcommand = {
  name: 'pause',
  options: [option.team],
  async run(call) {
    const team = await teamOf(call);
    await call.services.engine.submit({ type: 'pause', team: team.id, by: call.by });
    return notice(call.t.replies.paused(team.name));
  },
};
