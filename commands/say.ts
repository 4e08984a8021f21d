import { receiptCard } from '../src/discord/cards/receipt.ts';
import * as option from './options.ts';
import { optional, required, teamOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';
import { suggestMembers } from './suggestions.ts';

export const say: Subcommand = {
  name: 'say',
  options: [
    option.text('text', 'text', { required: true }),
    option.text('member', 'recipient', { suggest: suggestMembers }),
    option.team,
  ],
  async run(call) {
    const team = await teamOf(call);
    const receipt = await call.services.engine.submit({
      type: 'say',
      team: team.id,
      member: optional(call, 'member'),
      text: required(call, 'text'),
      files: [],
      by: call.by,
    });
    return receiptCard(receipt, call.t);
  },
};
