import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/limits.ts';
import { messageOf } from '../../system/errors.ts';
import type { SpendEvent } from './events.ts';

export interface Meter {
  responded(): void;
  /** A turn's result brings the total with it, which makes up for any reading that failed. */
  turnEnded(totalUsd: number): void;
  /** Resolves once every response is counted, or reported as unknown. Call it while Claude Code still runs. */
  close(): Promise<void>;
}

interface MeterDeps {
  /** What the conversation has cost so far, in dollars. */
  readTotal(): Promise<number>;
  isResumed: boolean;
  hasCrashed(): boolean;
  onEvent(event: SpendEvent): void;
}

/** With a subscription, Claude Code asks Anthropic for the plan's limits before it answers. */
const READING_MS = 10 * SECOND;
/** A later total covers a reading that failed, so one failure loses nothing. This many in a row stop the work. */
const MOST_FAILURES = 3;

/** Turns Claude Code's running total into what each response cost. */
export function createMeter({ readTotal, isResumed, hasCrashed, onEvent }: MeterDeps): Meter {
  // A resumed conversation may or may not remember its earlier total. If it will not say, all of it counts as new.
  const opening = isResumed ? readTotal().catch(() => 0) : 0;
  let countedUsd = 0;
  let responses = 0;
  let countedResponses = 0;
  let failures = 0;
  let latest = Promise.resolve();

  async function count(reading: Promise<number> | number): Promise<void> {
    const covered = responses;
    try {
      const [total, before] = await inTime(Promise.all([reading, opening]));
      const usd = total - before - countedUsd;
      countedResponses = Math.max(countedResponses, covered);
      failures = 0;
      if (usd <= 0) return;
      countedUsd = total - before;
      onEvent({ type: 'spent', usd });
    } catch (error) {
      // A crash takes the cost of its last response with it. Crashes have their own limit, and must not pause a team.
      if (covered > countedResponses && ++failures === MOST_FAILURES && !hasCrashed())
        onEvent({ type: 'spend-unknown', detail: messageOf(error) });
    }
  }

  return {
    responded() {
      responses++;
      latest = count(readTotal());
    },
    turnEnded(totalUsd) {
      latest = count(totalUsd);
    },
    async close() {
      const owed = responses;
      await latest;
      while (countedResponses < owed && failures < MOST_FAILURES) await count(readTotal());
    },
  };
}

function inTime<T>(reading: Promise<T>): Promise<T> {
  const late = sleep(READING_MS, undefined, { ref: false }).then(() => {
    throw new Error(`Claude Code gave no total within ${READING_MS / SECOND} s`);
  });
  return Promise.race([reading, late]);
}
