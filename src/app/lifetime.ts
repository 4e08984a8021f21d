import { setTimeout as delay } from 'node:timers/promises';
import { problemOf } from '../core/errors.ts';
import type { Logger } from '../system/logger.ts';
import { Rejected } from '../workers/rejection.ts';

/** A service manager restarts the bot after `failed`, but not after `misconfigured`, which only a person can fix. */
export const EXIT = { failed: 1, misconfigured: 2 } as const;

/** A stop is promised to take under five seconds. Cutting it short is safe, because even a kill loses nothing. */
const STOP_DEADLINE_MS = 4500;

/** A setting is wrong. The message is already in the terminal's language, and says how to correct it. */
export class Misconfigured extends Error {}

export function exitCodeOf(error: unknown): number {
  const needsPerson = error instanceof Misconfigured || error instanceof Rejected || problemOf(error, 'discord-token');
  return needsPerson ? EXIT.misconfigured : EXIT.failed;
}

export interface Lifetime {
  /** Steps run in reverse order, so each part closes before the parts that it uses. Throws once a stop has begun. */
  onStop(step: () => void | Promise<void>): void;
  /** Closes everything and exits. */
  stop(exitCode: number): Promise<never>;
  isStopping(): boolean;
}

/** Handles every way in which the process ends: a signal, a crash, or a call to `stop`. */
export function superviseProcess(logger: Logger): Lifetime {
  const steps = new AsyncDisposableStack();
  let stopping: Promise<never> | undefined;

  function stop(exitCode: number): Promise<never> {
    stopping ??= Promise.race([steps.disposeAsync(), delay(STOP_DEADLINE_MS)])
      .catch((error) => logger.warn({ error }, 'a part did not close cleanly'))
      .then(() => process.exit(exitCode));
    return stopping;
  }

  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
    process.on(signal, () => {
      void stop(0);
      logger.info({ signal }, 'stopping');
    });
  }
  process.on('uncaughtException', (error) => {
    void stop(EXIT.failed);
    logger.fatal({ error }, 'crashed');
  });
  return { onStop: (step) => steps.defer(step), stop, isStopping: () => steps.disposed };
}
