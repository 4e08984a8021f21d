import { expect, test } from 'vitest';
import { simulate } from './simulate.ts';

const runs = Number(process.env.SIMULATION_RUNS ?? 200);
const seed = Number(process.env.SIMULATION_SEED ?? 1);

test('every invariant holds under random commands, taps, faults and crashes', { timeout: 0 }, async () => {
  const summary = await simulate({ runs, seed });
  if (process.env.SIMULATION_RUNS) console.log(summary);
  expect(summary.histories).toBe(runs);
});
