import { receiptCard } from '../src/discord/cards/receipt.ts';
import * as option from './options.ts';
import { taskOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';
import { suggestTasks } from './suggestions.ts';

const suggest = suggestTasks((state) => state === 'blocked' || state === 'failing' || state === 'cancelled');

export const retry: Subcommand = {
  name: 'retry',
  options: [option.text('task', 'task', { required: true, suggest }), option.team],
  async run(call) {
    const task = await taskOf(call);
    return receiptCard(await call.services.engine.submit({ type: 'retry', task: task.id, by: call.by }), call.t);
  },
};
