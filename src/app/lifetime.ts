import { setTimeout as delay } from 'node:timers/promises';
import type { Logger } from '../system/logger.ts';
import { EXIT } from './failure.ts';

/** Short of the five seconds that are promised. Nothing is lost by cutting a stop short, as nothing is by a kill. */
const STOP_DEADLINE_MS = 4500;

export interface Lifetime {
  /** Steps run last first, so each part closes before what it was built on. */
  onStop(step: () => unknown): void;
  /** Closes everything and exits. */
  stop(exitCode: number): Promise<never>;
  isStopping(): boolean;
}

/** Takes charge of how the process ends: on a signal, on a crash, or on request. */
export function superviseProcess(logger: Logger): Lifetime {
  const steps: (() => unknown)[] = [];
  let stopping: Promise<never> | undefined;

  async function closeAll(): Promise<void> {
    for (let step = steps.pop(); step; step = steps.pop()) {
      try {
        await step();
      } catch (error) {
        logger.warn({ error }, 'a part did not close cleanly');
      }
    }
  }

  function stop(exitCode: number): Promise<never> {
    stopping ??= Promise.race([closeAll(), delay(STOP_DEADLINE_MS)]).then(() => process.exit(exitCode));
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
  return { onStop: (step) => void steps.push(step), stop, isStopping: () => stopping !== undefined };
}
