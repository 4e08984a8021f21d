import { type Match, matches } from '../match.ts';
import { RateLimited, Refusal } from './errors.ts';
import type { RestRequest } from './rest.ts';

/** Text is looked for in `METHOD /path {json body}`. */
export type RequestMatch = Match | ((request: RestRequest) => unknown);

export interface Fault {
  /** 502 by default, or 429 if there is a `retryAfter`. `reset` drops the connection instead of answering. */
  status?: number | 'reset';
  code?: number;
  /** In seconds. */
  retryAfter?: number;
  /** Carry the request out, and only then fail. */
  afterStoring?: boolean;
  /** Once by default. Mind that discord.js itself tries a 5xx or a reset four times. */
  times?: number;
}

/** The failures that a test has ordered and the bot has not met yet. */
export class Faults {
  readonly #pending = new Set<{ match: RequestMatch; fault: Fault; left: number }>();

  /** Returns a function that calls the rest of them off. */
  add(match: RequestMatch, fault: Fault) {
    const order = { match, fault, left: fault.times ?? 1 };
    this.#pending.add(order);
    return () => void this.#pending.delete(order);
  }

  take(request: RestRequest) {
    const line = `${request.method} ${request.path} ${JSON.stringify(request.body) ?? ''}`.trim();
    const order = [...this.#pending].find(({ match }) =>
      typeof match === 'function' ? match(request) : matches(line, match),
    );
    if (order && --order.left <= 0) this.#pending.delete(order);
    return order?.fault;
  }
}

export function faultResponse({ retryAfter, status = retryAfter ? 429 : 502, code = 0 }: Fault) {
  if (status === 'reset') return Response.error();
  if (status === 429) return new RateLimited(retryAfter ?? 1, 'user', code).toResponse();
  return new Refusal(status, code, 'A fault that the test ordered').toResponse();
}
