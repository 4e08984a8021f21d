import { statusCard } from '../src/discord/cards/status.ts';
import * as option from './options.ts';
import { teamsOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';

export const status: Subcommand = {
  name: 'status',
  options: [option.team],
  async run(call) {
    const { engine, clock } = call.services;
    return statusCard(engine.state(), await teamsOf(call), clock.now(), call.t);
  },
};
