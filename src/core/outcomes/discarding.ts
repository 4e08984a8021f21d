import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { cancelTask } from '../tasks/endings.ts';
import type { Transaction } from '../transaction.ts';
import { find, keepNewest, OK, openTeamOf, teamOf } from '../transaction.ts';
import { endDiscarded, noteDiscarded } from './discarded.ts';
import { heldAt, openOutcomes } from './queries.ts';
import { isRestorable, isWaiting } from './record.ts';

const DISCARDED_KEPT = 100;

/** Puts a result away unmerged. Its branch stays. */
export function discard(tx: Transaction, event: EventOf<'discard'>): Receipt {
  const outcome = find(tx, 'outcomes', event.outcome);
  if (!outcome || !isWaiting(outcome)) refuse({ code: 'stale-button' });
  const team = teamOf(tx, outcome);
  const task = heldAt(tx.state, outcome);
  // The way back to a task that was held is Retry, on its own card.
  outcome.withdrawn = task ? 'cancelled' : 'discarded';
  if (task) cancelTask(tx, task);
  else {
    const entry = { outcome: outcome.id, tasks: outcome.reports.map(({ number }) => number) };
    team.discarded ??= [];
    keepNewest(team.discarded, entry, DISCARDED_KEPT);
  }
  for (const open of openOutcomes(tx.state, team.id)) noteDiscarded(team, open);
  return OK;
}

export function restore(tx: Transaction, event: EventOf<'restore'>): Receipt {
  const outcome = find(tx, 'outcomes', event.outcome);
  const team = outcome && openTeamOf(tx, outcome);
  const isListed = team?.discarded?.some((entry) => entry.outcome === event.outcome);
  if (!team || !isListed || !outcome.work || !isRestorable(outcome)) refuse({ code: 'stale-button' });
  endDiscarded(tx, team, undefined, (entry) => entry.outcome === outcome.id);
  outcome.work.isStale = true;
  return OK;
}
