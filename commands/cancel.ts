import { receiptCard } from '../src/discord/cards/receipt.ts';
import * as option from './options.ts';
import { taskOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';
import { suggestTasks } from './suggestions.ts';

const suggest = suggestTasks((state) => state !== 'done' && state !== 'cancelled');

export const cancel: Subcommand = {
  name: 'cancel',
  options: [option.text('task', 'task', { required: true, suggest }), option.team],
  async run(call) {
    const task = await taskOf(call);
    const receipt = await call.services.engine.submit({ type: 'cancel', task: task.id, by: call.by });
    return receiptCard(receipt, call.t);
  },
};
