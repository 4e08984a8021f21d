import { scheduledCard } from '../src/discord/cards/schedule.ts';
import * as option from './options.ts';
import { optional, required, teamOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';
import { suggestMembers } from './suggestions.ts';

export const schedule: Subcommand = {
  name: 'schedule',
  options: [
    option.text('task', 'work', { required: true }),
    option.text('when', 'when', { required: true }),
    option.text('member', 'assignee', { suggest: suggestMembers }),
    option.team,
  ],
  async run(call) {
    const { engine } = call.services;
    const team = await teamOf(call);
    const order = { text: required(call, 'task'), when: required(call, 'when'), member: optional(call, 'member') };
    const receipt = await engine.submit({ type: 'schedule', team: team.id, ...order, by: call.by });
    return scheduledCard(receipt.kind === 'scheduled' ? engine.state().schedules[receipt.schedule] : undefined, call.t);
  },
};
