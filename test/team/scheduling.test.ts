import { expect, test } from 'vitest';
import { MINUTE } from '../../src/team/limits.ts';
import { Office, OWNER, only, VENUE } from './office.ts';

test('while the API fails, a task that it has not hit tries it before one that it has', async () => {
  const office = await Office.open();
  await office.tell(await office.begin(), { type: 'model-failed', cause: 'limit', detail: '429' });
  await office.assign();
  await office.wait(MINUTE + 1);

  expect([office.task(1).state, office.task(2).state]).toEqual(['queued', 'preparing']);
});

test('between runs, the implicit team follows the branch that is checked out', async () => {
  const office = await Office.open();
  const implicit = () => only(Object.values(office.state.teams).filter((team) => team.implicit));
  const runOn = (branch: string) => {
    const project = { name: 'blog', path: '/projects/blog', branch };
    return office.submit({ type: 'run', by: OWNER, venue: VENUE, project, text: 'Fix it', files: [] });
  };
  await runOn('main');
  await office.submit({ type: 'cancel', by: OWNER, task: `${implicit().id}-1` });
  await runOn('develop');

  expect(implicit().base).toBe('develop');
});
