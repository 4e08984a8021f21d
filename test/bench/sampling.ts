import { setTimeout as delay } from 'node:timers/promises';
import type { Contender } from './contender.ts';
import { startFloor } from './floor.ts';
import { startProduct } from './product.ts';

/** Long enough for what a task leaves to do after its result: the last edits, and the removal of its clone. */
const SETTLE_MS = 250;

export const settle = () => delay(SETTLE_MS);

export function percentile(samples: number[], share: number) {
  return samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] ?? Number.NaN;
}

export const median = (samples: number[]) => percentile(samples, 0.5);

export async function timed(action: () => Promise<unknown>) {
  const startedAt = performance.now();
  await action();
  return performance.now() - startedAt;
}

export async function using<Open extends { close(): Promise<void> }, T>(
  opening: Promise<Open>,
  use: (opened: Open) => Promise<T>,
) {
  const opened = await opening;
  try {
    return await use(opened);
  } finally {
    await opened.close();
  }
}

export interface Pair<T> {
  value: T;
  floor: T;
}

/** Takes turns, so that a change in the machine's load falls on both sides alike. */
export async function inTurns<Side, T>(runs: number, sides: Pair<Side>, measure: (side: Side) => Promise<T>) {
  const samples: Pair<T[]> = { value: [], floor: [] };
  for (let run = 0; run < runs; run++) {
    samples.value.push(await measure(sides.value));
    await settle();
    samples.floor.push(await measure(sides.floor));
    await settle();
  }
  return samples;
}

export function againstFloor<T>(runs: number, measure: (contender: Contender) => Promise<T>) {
  return using(startProduct(), (value) =>
    using(startFloor(), (floor) => inTurns<Contender, T>(runs, { value, floor }, measure)),
  );
}

export function medians<T>({ value, floor }: Pair<T[]>, pick: (sample: T) => number | number[]): Pair<number> {
  return { value: median(value.flatMap(pick)), floor: median(floor.flatMap(pick)) };
}
