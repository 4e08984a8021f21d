import type { State } from '../state.ts';
import type { Task } from '../tasks/record.ts';
import type { Transaction } from '../transaction.ts';
import { isWaiting, type Outcome } from './record.ts';

/** A team's outcomes that wait for the user, or are being merged. */
export function openOutcomes(state: State, team: string): Outcome[] {
  return Object.values(state.outcomes).filter(
    (outcome) => outcome.team === team && (isWaiting(outcome) || outcome.merge?.status === 'merging'),
  );
}

/** A merge that is already under way goes on. If it is refused, the card then offers no second try. */
export function withdrawOutcomes(
  { state }: Transaction,
  team: string,
  why: NonNullable<Outcome['withdrawn']>,
  matches: (outcome: Outcome) => boolean = () => true,
): void {
  for (const outcome of openOutcomes(state, team)) if (matches(outcome)) outcome.withdrawn ??= why;
}

/** The task that goes no further until the user deals with this outcome. */
export function heldAt({ tasks }: State, { id, task = '' }: Outcome): Task | undefined {
  const held = tasks[task];
  return held?.state.kind === 'failing' && held.state.outcome === id ? held : undefined;
}
