import { expect, it, vi } from 'vitest';
import { Workbench } from './workbench.ts';

vi.mock(import('../../src/core/limits.ts'), async (original) => {
  const limits = await original();
  return { ...limits, DELAYS: { ...limits.DELAYS, check: 1000 } };
});

it('stops a check at its time limit, and counts that as a failure', async () => {
  const bench = new Workbench({ check: 'test ! -e hang || sleep 600' });
  (await bench.prepare(1)).write({ hang: '' });
  expect(await bench.check(1)).toMatchObject({
    type: 'check-failed',
    output: expect.stringContaining('Stopped at the time limit'),
  });
});
