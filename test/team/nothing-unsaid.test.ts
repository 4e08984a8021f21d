import { expect, test } from 'vitest';
import { changesAt } from '../simulation/actors/workspace.ts';
import { Office, only } from './office.ts';

test('a setup that is denied its host blocks the task, naming the host', async () => {
  const office = await Office.open({ setup: 'npm ci' });
  await office.assign();
  await office.tell(1, { type: 'setup-needs-host', host: 'cdn.example' });
  await office.tap('deny');
  expect(office.decision.subject).toMatchObject({ kind: 'blocked', cause: 'setup-denied', detail: 'cdn.example' });
});

test("a plan's outcome keeps every task's artifacts, past the limit of one report", async () => {
  const office = await Office.open();
  const about = () => {
    const { id, attempt } = only(Object.values(office.state.plans));
    return { plan: id, attempt };
  };
  await office.submit({ type: 'plan', ...office.command, text: 'Grow', files: [] });
  await office.submit({ type: 'plan-cloned', ...about(), branch: 'team/web/plan' });
  await office.submit({
    type: 'planned',
    ...about(),
    tasks: ['a', 'b'].map((key) => ({ key, title: key, brief: key })),
  });
  await office.tap('start');
  for (const number of [1, 2]) {
    const artifacts = Array.from({ length: 9 }, (_, index) => ({ url: `https://example.com/${number}/${index}` }));
    await office.tell(number, { type: 'prepared', branch: `team/web/${number}`, conflicts: [] });
    await office.tell(number, { type: 'reported', status: 'done', summary: 'Done', artifacts });
    await office.tell(number, { type: 'checked', verdict: 'passed', changes: changesAt(`commit${number}`, 0) });
  }
  expect(only(Object.values(office.state.outcomes)).artifacts).toHaveLength(18);
});
