import { RateLimitError } from 'discord.js';
import pRetry from 'p-retry';
import { backOff } from '../../core/limits.ts';
import { type Clock, sleep } from '../../system/clock.ts';
import { messageOf } from '../../system/errors.ts';
import type { Logger } from '../../system/logger.ts';
import { isRefusal } from './errors.ts';

/** Waits out Discord's outages and rate limits. */
export class DiscordRetry {
  readonly #clock: Clock;
  readonly #logger: Logger;
  #recovery = new AbortController();

  constructor(clock: Clock, logger: Logger) {
    this.#clock = clock;
    this.#logger = logger;
  }

  /** Repeats `request` until Discord accepts or refuses it, or until `shouldGiveUp` says to stop. */
  run<T>(request: () => Promise<T>, signal: AbortSignal, shouldGiveUp?: (error: Error) => boolean): Promise<T> {
    return pRetry(request, {
      retries: Number.POSITIVE_INFINITY,
      minTimeout: 0,
      signal,
      shouldRetry: async ({ error, attemptNumber }) => {
        if (isRefusal(error) || shouldGiveUp?.(error) || signal.aborted) return false;
        const isLimited = error instanceof RateLimitError;
        const waitMs = isLimited ? Math.max(error.retryAfter, error.timeToReset) : backOff(attemptNumber);
        this.#logger.warn({ reason: messageOf(error), waitMs }, 'a request to Discord will be tried again');
        await sleep(this.#clock, waitMs, isLimited ? signal : AbortSignal.any([signal, this.#recovery.signal]));
        return true;
      },
    });
  }

  /** Ends every back-off early. Call it when Discord is reachable again. */
  wake(): void {
    this.#recovery.abort();
    this.#recovery = new AbortController();
  }
}
