import { type Match, matches } from '../match.ts';
import { type ErrorDetail, Refusal } from './refusal.ts';
import type { GitHubRequest } from './state.ts';

/** Stands between a request and its answer. */
type Fault = (answer: () => Promise<Response>) => Promise<Response>;

export interface RefuseOptions {
  /** `reset` drops the connection instead of answering. */
  status?: number | 'reset';
  message?: string;
  errors?: ErrorDetail[];
  /** Carry the request out, and only then fail. */
  afterStoring?: boolean;
  times?: number;
}

/** The mishaps that a test has ordered and the bot has not met yet. A match is looked for in `METHOD /path`. */
export class Faults {
  readonly #pending = new Set<{ match: Match; fault: Fault; left: number }>();

  take({ method, path }: GitHubRequest) {
    const order = this.#pending.values().find(({ match }) => matches(`${method} ${path}`, match));
    if (order && --order.left <= 0) this.#pending.delete(order);
    return order?.fault;
  }

  /** Returns a function that calls the rest of them off. */
  refuse(match: Match, { status = 502, message = 'Server Error', errors, afterStoring, times }: RefuseOptions = {}) {
    return this.#add(match, times, async (answer) => {
      if (afterStoring) await answer();
      if (status === 'reset') return Response.error();
      return Response.json(new Refusal(status, message, errors).body, { status });
    });
  }

  rateLimit(match: Match, kind: 'primary' | 'secondary', seconds: number, now: () => number) {
    return this.#add(match, 1, async () => {
      const reset = String(Math.ceil(now() / 1000) + seconds);
      const [message, headers] =
        kind === 'primary'
          ? ['API rate limit exceeded for user ID 1.', { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }]
          : [
              'You have exceeded a secondary rate limit. Please wait a few minutes before you try again.',
              { 'retry-after': String(seconds) },
            ];
      return Response.json(new Refusal(403, message).body, { status: 403, headers });
    });
  }

  /** Keeps back the next such request, or with `afterStoring` only its answer, until it is released or dropped. */
  hold(match: Match, { afterStoring = false } = {}) {
    const reached = Promise.withResolvers<void>();
    const goesOn = Promise.withResolvers<boolean>();
    this.#add(match, 1, async (answer) => {
      const stored = afterStoring ? await answer() : undefined;
      reached.resolve();
      return (await goesOn.promise) ? (stored ?? answer()) : Response.error();
    });
    return { reached: reached.promise, release: () => goesOn.resolve(true), drop: () => goesOn.resolve(false) };
  }

  #add(match: Match, times: number | undefined, fault: Fault) {
    const order = { match, fault, left: times ?? 1 };
    this.#pending.add(order);
    return () => void this.#pending.delete(order);
  }
}
