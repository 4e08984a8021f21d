import { expect, test } from 'vitest';
import { simulate } from './simulate.ts';

const runs = Number(process.env.SIMULATION_RUNS ?? 150);
const seed = Number(process.env.SIMULATION_SEED ?? 1);
const mostSteps = Number(process.env.SIMULATION_STEPS ?? 50);

test('every invariant holds under random commands, taps, faults and crashes', { timeout: 0 }, async () => {
  const summary = await simulate({ runs, seed, mostSteps });
  expect(summary.histories).toBe(runs);
});
