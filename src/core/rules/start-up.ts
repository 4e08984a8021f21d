import type { EventOf, Receipt } from '../events.ts';
import { presentBoards } from '../filter/cards.ts';
import { markMilestone } from '../filter/posts.ts';
import { isLooser } from '../queries.ts';
import { log, OK, type Transaction } from '../transaction.ts';
import { interruptMerge } from './merge-queue.ts';
import { retryModelNow } from './model-trouble.ts';
import { suspend } from './moves.ts';
import { advancePlan } from './plans.ts';
import { restartUnderNewRules } from './settings.ts';

/** Every process died with the last bot. What they were doing goes back in the queue, and is scheduled as usual. */
export function started(tx: Transaction, { host }: EventOf<'started'>): Receipt {
  const { state } = tx;
  const hasLostSandbox = state.bot.main.host.sandbox && !host.sandbox;
  state.bot.main.host = host;
  for (const task of Object.values(state.tasks)) {
    if (task.state === 'working') {
      log(tx, task, 'the bot restarted; resuming');
      // One line for a run of restarts is enough.
      if (task.step !== undefined) markMilestone(tx, task, { kind: 'resumed', after: 'restart' });
    }
    suspend(tx, task);
  }
  for (const team of Object.values(state.teams)) {
    const isTooLoose = isLooser(team.permissions, host.loosestMode);
    if (isTooLoose) team.permissions = host.loosestMode;
    if (isTooLoose || hasLostSandbox) restartUnderNewRules(tx, team);
  }
  for (const plan of Object.values(state.plans)) if (plan.stage === 'planning') advancePlan(plan, 'cloning');
  for (const merge of Object.values(state.merges)) interruptMerge(tx, merge);
  // New credentials are the likeliest reason for a restart while the model's API fails.
  retryModelNow(tx);
  presentBoards(tx);
  return OK;
}
