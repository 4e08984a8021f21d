import { statusCard } from '../src/discord/cards/status.ts';
import * as option from './options.ts';
import { teamOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';

export const status: Subcommand = {
  name: 'status',
  options: [option.team],
  async run(call) {
    const { engine, clock } = call.services;
    const team = await teamOf(call);
    return statusCard(engine.state(), team, clock.now(), call.t);
  },
};
