import type { Team } from '../teams/record.ts';
import type { Transaction } from '../transaction.ts';
import { find } from '../transaction.ts';
import { openOutcomes } from './queries.ts';
import type { Outcome } from './record.ts';
/** Has the cards of the discarded results that match say what has become of them since. */
export function endDiscarded(
  tx: Transaction,
  team: Team,
  why: Outcome['withdrawn'],
  matches: (entry: NonNullable<Team['discarded']>[number]) => boolean,
): void {
  const ended = team.discarded?.filter(matches) ?? [];
  if (ended.length === 0) return;
  team.discarded = team.discarded?.filter((entry) => !matches(entry));
  for (const entry of ended) {
    const outcome = find(tx, 'outcomes', entry.outcome);
    if (outcome) outcome.withdrawn = why;
  }
  for (const open of openOutcomes(tx.state, team.id)) noteDiscarded(team, open);
}

/** A result holds the work of the tasks that it builds on, even if the user has discarded that. */
export function noteDiscarded(team: Team, { work }: Outcome): void {
  if (!work) return;
  const held = work.tasks.filter((number) => team.discarded?.some(({ tasks }) => tasks.includes(number)));
  if (`${held}` !== `${work.discarded ?? ''}`) work.discarded = held.length > 0 ? held : undefined;
}
