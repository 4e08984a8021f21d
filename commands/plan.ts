import { receiptCard } from '../src/discord/cards/receipt.ts';
import * as option from './options.ts';
import { required, submitWithFile, teamOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';

export const plan: Subcommand = {
  name: 'plan',
  options: [option.text('goal', 'goal', { required: true }), option.file, option.team],
  async run(call) {
    const team = await teamOf(call);
    const text = required(call, 'goal');
    const receipt = await submitWithFile(call, (files) => ({ type: 'plan', team: team.id, text, files, by: call.by }));
    return receiptCard(receipt, call.t);
  },
};
