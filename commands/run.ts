import { receiptCard } from '../src/discord/cards/receipt.ts';
import * as option from './options.ts';
import { claimChannel, optional, projectOf, required, submitWithFile } from './reading.ts';
import type { Subcommand } from './subcommand.ts';

export const run: Subcommand = {
  name: 'run',
  options: [option.text('task', 'work', { required: true }), option.project, option.file, option.machine],
  async run(call) {
    const project = await projectOf(call);
    const destination = await claimChannel(call);
    const text = required(call, 'task');
    const receipt = await submitWithFile(call, (files) => ({
      type: 'one-off',
      destination,
      project,
      text,
      machine: optional(call, 'machine'),
      files,
      by: call.by,
    }));
    return receiptCard(receipt, call.t);
  },
};
