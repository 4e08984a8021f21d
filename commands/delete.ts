import { receiptCard } from '../src/discord/cards/receipt.ts';
import * as option from './options.ts';
import { teamOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';

export const deleteTeam: Subcommand = {
  name: 'delete',
  options: [option.flag('force', 'force'), option.team],
  async run(call) {
    const team = await teamOf(call);
    const force = call.interaction.options.getBoolean('force') ?? false;
    const receipt = await call.services.engine.submit({ type: 'delete', team: team.id, force, by: call.by });
    return receiptCard(receipt, call.t);
  },
};
