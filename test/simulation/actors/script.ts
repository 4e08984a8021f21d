import type { Event, Receipt } from '../../../src/core/events.ts';
import type { JobOf } from '../../../src/core/ports.ts';
import type { Job } from '../../../src/core/subjects.ts';
import type { SignedEvent } from '../../../src/core/tasks/record.ts';
import type { Dice } from '../dice.ts';
import type { World } from '../world.ts';

export type JobKind = Exclude<Job['kind'], 'timer'>;

/** What a synthetic handler has to work with. */
export interface Stage<J extends Job> {
  world: World;
  job: J;
  signal: AbortSignal;
  current(): J;
  submit(event: Event): Promise<Receipt>;
}

/** One move of a handler. With no dice, it behaves as well as it can. */
export type Move = (dice?: Dice) => Promise<unknown>;

export type Scripts<Kind extends JobKind> = { [K in Kind]: (stage: Stage<JobOf<K>>) => Move };

/** A task's event, before its job has said whose it is. */
export type Unsigned<E = SignedEvent> = E extends SignedEvent ? Omit<E, 'task' | 'attempt'> : never;

export function signatureOf({ task }: { task: { id: string; attempt: number } }): { task: string; attempt: number } {
  return { task: task.id, attempt: task.attempt };
}
