import { expect, it, vi } from 'vitest';
import { DELAYS } from '../../src/core/limits.ts';
import { Workbench } from './workbench.ts';

it('stops a check at its time limit, and counts that as a failure', async () => {
  using _limit = vi.spyOn(DELAYS, 'check', 'get').mockReturnValue(1000);
  const bench = new Workbench({ check: 'test ! -e hang || sleep 600' });
  (await bench.prepare(1)).write({ hang: '' });
  expect((await bench.result(1)).verdict?.failure).toMatchObject({
    cause: 'timeout',
    output: expect.stringContaining('Stopped at the time limit'),
  });
});
