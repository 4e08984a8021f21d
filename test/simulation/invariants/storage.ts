import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../../src/core/errors.ts';
import { asJson } from '../memory-store.ts';
import type { World } from '../world.ts';
import { ensure, type Invariant } from './invariant.ts';

export function storage(world: World): Invariant {
  return {
    threw(error) {
      ensure(error instanceof UserError, 'a rule throws only refusals', () => (error as Error).stack);
      // Whoever words a refusal reads all of it, after the draft that it came from is gone.
      ensure(isReadable(error.problem), 'a refusal can be put into words', () => error.message);
      world.story.push(`refused: ${error.message}`);
    },
    told(event, answer, wasStored) {
      ensure(!(answer instanceof Error && wasStored), 'a refused event changes nothing', () => event);
    },
    answered(event, receipt, wasStale) {
      ensure(
        !(wasStale && 'attempt' in event) || receipt.kind === 'ignored',
        "a stale job's events are dropped",
        () => event,
      );
    },
  };
}

function isReadable(value: unknown): boolean {
  try {
    return JSON.stringify(value) !== undefined;
  } catch {
    return false;
  }
}

export async function ensureMemoryMatchesStore({ state, store }: World): Promise<void> {
  const loaded = await store.load();
  ensure(isDeepStrictEqual(asJson(state), loaded), 'memory equals what a fresh load gives', () => ({ state, loaded }));
}
