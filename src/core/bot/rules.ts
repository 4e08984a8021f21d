import { addToDay } from '../budget/rules.ts';
import type { EventOf, Receipt } from '../events.ts';
import { reviewQuietHours } from '../inbox/rules.ts';
import { awaitMachines } from '../machines/rules.ts';
import { interruptMerge } from '../merges/queue.ts';
import { readText } from '../parse-input.ts';
import { advancePlan } from '../plans/rules.ts';
import { markMilestone, publish } from '../posts/publish.ts';
import { reviseAtOnce } from '../posts/revise.ts';
import { stopProcesses } from '../tasks/transitions.ts';
import { refreshAllBoards } from '../teams/board.ts';
import { isLooser } from '../teams/queries.ts';
import { changeMode, restartUnderNewRules } from '../teams/settings.ts';
import { find, IGNORED, log, OK, type Rules, type Transaction, teamOf } from '../transaction.ts';
import { retryModelNow } from './api-backoff.ts';
import type { BotEvent } from './record.ts';

export const BOT_RULES: Rules<BotEvent> = {
  started: recoverAfterStart,
  tick: () => OK,
  'retry-model'(tx) {
    retryModelNow(tx);
    return OK;
  },
  'script-posted': postFromScript,
  'guild-joined': welcomeGuild,
};

/** Every process died with the last bot. What they were doing goes back in the queue, and is scheduled as usual. */
export function recoverAfterStart(tx: Transaction, { runtime }: EventOf<'started'>): Receipt {
  const { state } = tx;
  const hasLostSandbox = state.bot.main.runtime.sandbox && !runtime.sandbox;
  state.bot.main.runtime = runtime;
  for (const task of Object.values(state.tasks)) {
    if (task.state.kind === 'working') {
      log(tx, task, 'the bot restarted; resuming');
      // A run with no step yet was itself just resumed, and the thread says so already.
      if (task.state.run.step !== undefined) markMilestone(tx, task, { kind: 'resumed', after: 'restart' });
    }
    stopProcesses(tx, task);
  }
  for (const team of Object.values(state.teams)) {
    const isTooLoose = isLooser(team.permissions, runtime.loosestMode);
    if (isTooLoose) changeMode(tx, team, runtime.loosestMode);
    if (isTooLoose || hasLostSandbox) restartUnderNewRules(tx, team);
  }
  for (const plan of Object.values(state.plans)) if (plan.stage === 'planning') advancePlan(plan, 'cloning');
  for (const merge of Object.values(state.merges)) interruptMerge(tx, merge);
  // If the model's API was failing, the restart probably brought new credentials.
  retryModelNow(tx);
  reviewQuietHours(tx);
  awaitMachines(tx);
  refreshAllBoards(tx);
  if (state.bot.main.isUpgraded) finishUpgrade(tx);
  return OK;
}

/** Draws the open cards again, with the buttons of this release. */
function finishUpgrade(tx: Transaction): void {
  const { bot, teams, decisions, outcomes } = tx.state;
  bot.main.isUpgraded = undefined;
  if (Object.keys(bot.main.spendByDay).length === 0) {
    for (const { spend } of Object.values(teams)) addToDay(tx, spend.day, spend.today);
  }
  for (const id of [...Object.keys(decisions), ...Object.keys(outcomes)]) {
    const post = find(tx, 'posts', id);
    if (!post) continue;
    post.active = true;
    reviseAtOnce(post);
  }
}

export function postFromScript(tx: Transaction, event: EventOf<'script-posted'>): Receipt {
  const view = { kind: 'script', text: readText(event.text, 'reportLength'), files: event.files } as const;
  publish(tx, teamOf(tx, event), view, { notify: 'outcome' });
  return OK;
}

export function welcomeGuild(tx: Transaction, { destination }: EventOf<'guild-joined'>): Receipt {
  const { welcomedGuilds } = tx.state.bot.main;
  if (welcomedGuilds.includes(destination.guildId)) return IGNORED;
  welcomedGuilds.push(destination.guildId);
  publish(tx, destination, { kind: 'welcome' });
  return OK;
}
