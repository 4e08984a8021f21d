import { stillApplies } from '../talks/proposals.ts';
import { decisionOf } from '../tasks/queries.ts';
import { requeue, resetLimits } from '../tasks/transitions.ts';
import type { Transaction } from '../transaction.ts';
import { teamOf, where } from '../transaction.ts';
import { settleIfOpen } from './decide-permission.ts';
import { closeDecision } from './lifecycle.ts';
/** Withdraws what no longer needs the user, and lets the tasks that waited for it go on. */
export function reviewDecisions(tx: Transaction): void {
  for (const decision of Object.values(tx.state.decisions)) {
    const { topic } = decision;
    if (topic.kind === 'permission') settleIfOpen(tx, decision, topic);
    if (topic.kind !== 'proposal') continue;
    const applying = topic.proposals.filter((proposal) => stillApplies(tx, teamOf(tx, decision), proposal));
    if (applying.length === 0) closeDecision(tx, decision);
    else if (applying.length < topic.proposals.length) topic.proposals = applying;
  }
  for (const task of where(tx.state.tasks, ({ state }) => state.kind === 'blocked')) {
    if (decisionOf(tx.state, task)) continue;
    resetLimits(task);
    requeue(tx, task);
  }
}
