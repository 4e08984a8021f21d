import { receiptCard } from '../src/discord/cards/receipt.ts';
import * as option from './options.ts';
import { teamOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';

export const resume: Subcommand = {
  name: 'resume',
  options: [option.team],
  async run(call) {
    const team = await teamOf(call);
    return receiptCard(await call.services.engine.submit({ type: 'resume', team: team.id, by: call.by }), call.t);
  },
};
