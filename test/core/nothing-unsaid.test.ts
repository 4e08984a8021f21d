import { expect, test } from 'vitest';
import { changesAt } from '../simulation/actors/workspace.ts';
import { only, TestTeam } from './test-team.ts';

test('a setup that is denied its host blocks the task, naming the host', async () => {
  const web = await TestTeam.open({ setup: 'npm ci' });
  await web.assign();
  await web.tell(1, { type: 'host-needed', host: 'cdn.example' });
  await web.tap('deny');
  expect(web.decision.topic).toMatchObject({ kind: 'blocked', cause: 'setup-denied', detail: 'cdn.example' });
});

test("a plan's outcome keeps every task's artifacts, past the limit of one report", async () => {
  const web = await TestTeam.open();
  const about = () => {
    const { id, attempt } = only(Object.values(web.state.plans));
    return { plan: id, attempt };
  };
  await web.submit({ type: 'plan', ...web.command, text: 'Grow', files: [] });
  await web.submit({ type: 'plan-cloned', ...about(), branch: 'team/web/plan' });
  await web.submit({
    type: 'planned',
    ...about(),
    tasks: ['a', 'b'].map((key) => ({ key, title: key, brief: key })),
  });
  await web.tap('start');
  for (const number of [1, 2]) {
    const artifacts = Array.from({ length: 9 }, (_, index) => ({ url: `https://example.com/${number}/${index}` }));
    await web.tell(number, { type: 'prepared', branch: `team/web/${number}`, conflicts: [] });
    await web.tell(number, { type: 'reported', status: 'done', summary: 'Done', artifacts });
    await web.check(number, { changes: changesAt(`commit${number}`, 0) });
  }
  expect(only(Object.values(web.state.outcomes)).artifacts).toHaveLength(18);
});
