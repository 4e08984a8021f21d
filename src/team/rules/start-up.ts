import type { EventOf, Receipt } from '../events.ts';
import { presentBoards } from '../filter/cards.ts';
import { markMilestone } from '../filter/posts.ts';
import { isLooser } from '../queries.ts';
import { log, OK, type Turn } from '../turn.ts';
import { interruptMerge } from './merge-queue.ts';
import { retryModelNow } from './model-trouble.ts';
import { suspend } from './moves.ts';
import { advancePlan } from './plans.ts';
import { restartUnderNewRules } from './settings.ts';

/** Every process died with the last bot. What they were doing goes back in the queue, and is scheduled as usual. */
export function started(turn: Turn, { host }: EventOf<'started'>): Receipt {
  const { state } = turn;
  const hasLostSandbox = state.bot.main.host.sandbox && !host.sandbox;
  state.bot.main.host = host;
  for (const task of Object.values(state.tasks)) {
    if (task.state === 'working') {
      log(turn, task, 'the bot restarted; resuming');
      // One line for a run of restarts is enough.
      if (task.step !== undefined) markMilestone(turn, task, { kind: 'resumed', after: 'restart' });
    }
    suspend(turn, task);
  }
  for (const team of Object.values(state.teams)) {
    const isTooLoose = isLooser(team.permissions, host.loosestMode);
    if (isTooLoose) team.permissions = host.loosestMode;
    if (isTooLoose || hasLostSandbox) restartUnderNewRules(turn, team);
  }
  for (const plan of Object.values(state.plans)) if (plan.stage === 'planning') advancePlan(plan, 'cloning');
  for (const merge of Object.values(state.merges)) interruptMerge(turn, merge);
  // New credentials are the likeliest reason for a restart while the model's API fails.
  retryModelNow(turn);
  presentBoards(turn);
  return OK;
}
