import { readTaskNumbers } from '../src/core/parse-input.ts';
import { receiptCard } from '../src/discord/cards/receipt.ts';
import * as option from './options.ts';
import { optional, required, submitWithFile, teamOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';
import { suggestMembers, suggestPredecessors } from './suggestions.ts';

export const assign: Subcommand = {
  name: 'assign',
  options: [
    option.text('task', 'work', { required: true }),
    option.text('member', 'assignee', { suggest: suggestMembers }),
    option.text('after', 'after', { suggest: suggestPredecessors }),
    option.file,
    option.flag('plan-first', 'planFirst'),
    option.machine,
    option.team,
  ],
  async run(call) {
    const team = await teamOf(call);
    const receipt = await submitWithFile(call, (files) => ({
      type: 'assign',
      team: team.id,
      text: required(call, 'task'),
      member: optional(call, 'member'),
      after: readTaskNumbers(optional(call, 'after') ?? ''),
      planFirst: call.interaction.options.getBoolean('plan-first') ?? false,
      machine: optional(call, 'machine'),
      files,
      by: call.by,
    }));
    return receiptCard(receipt, call.t);
  },
};
