import { noteMergesByHand } from '../src/core/outcomes/catch-up.ts';
import { statusCard } from '../src/discord/cards/status.ts';
import * as option from './options.ts';
import { teamsOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';

export const status: Subcommand = {
  name: 'status',
  options: [option.team],
  async run(call) {
    const { engine, projects, clock, lastHeard } = call.services;
    await noteMergesByHand(engine, projects);
    return statusCard(engine.state(), await teamsOf(call), { now: clock.now(), lastHeard }, call.t);
  },
};
