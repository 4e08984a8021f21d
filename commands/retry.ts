import { notice } from '../src/discord/cards/card.ts';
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
    await call.services.engine.submit({ type: 'retry', task: task.id, by: call.by });
    return notice(call.t.replies.retried(task.number));
  },
};
