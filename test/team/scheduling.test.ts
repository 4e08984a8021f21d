import { expect, test } from 'vitest';
import { MINUTE } from '../../src/team/limits.ts';
import { Office } from './office.ts';

test('while the API fails, a task that it has not hit tries it before one that it has', async () => {
  const office = await Office.open();
  await office.tell(await office.begin(), { type: 'model-failed', cause: 'limit', detail: '429' });
  await office.assign();
  await office.wait(MINUTE + 1);

  expect([office.task(1).state, office.task(2).state]).toEqual(['queued', 'preparing']);
});
