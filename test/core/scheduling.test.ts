import { expect, test } from 'vitest';
import { MINUTE } from '../../src/core/limits.ts';
import { TestTeam } from './test-team.ts';

test('while the API fails, a task that it has not hit tries it before one that it has', async () => {
  const web = await TestTeam.open();
  await web.tell(await web.begin(), { type: 'model-failed', cause: 'limit', detail: '429' });
  await web.assign();
  await web.wait(MINUTE + 1);

  expect([web.task(1).state.kind, web.task(2).state.kind]).toEqual(['queued', 'preparing']);
});
