import type { Event } from './events.ts';

/**
 * Work that the state calls for. It runs until the state stops calling for it, and again after a restart, so its
 * handler must be safe to repeat from any point.
 */
export interface JobBase {
  id: string;
  /** Not before this time. */
  at?: number;
  /** Jobs with the same queue never overlap: the next starts when the last one's handler has returned. */
  queue?: string;
  /** The worker that is to run it. Otherwise the bot does. */
  machine?: string;
}

/** Submits its event when the time comes. */
export type Timer = JobBase & { kind: 'timer'; event: Event };

/** For each of a subject's jobs, the event that reports its failure. A job without one is tried again. */
export type Failures<J extends { kind: string }> = {
  [Kind in J['kind']]: (job: J & { kind: Kind }, detail: string) => Event | undefined;
};

export function timer(owner: string, at: number, event: Event): Timer {
  return { kind: 'timer', id: `${event.type}:${owner}:${at}`, at, event };
}
