import { expect, test } from 'vitest';
import { spendToday } from '../../src/core/budget/record.ts';
import { HOUR } from '../../src/core/limits.ts';
import { only, refusal, TestTeam } from './test-team.ts';

/** The test starts at ten in the evening. */
const UNTIL_MIDNIGHT = 2 * HOUR;

async function afterSpending(usd: number): Promise<TestTeam> {
  const web = await TestTeam.open({ budgetUsd: 10 });
  await web.spend(await web.begin(), usd);
  return web;
}

function today(web: TestTeam): { spentUsd: number; budgetUsd: number } {
  return spendToday(web.team, web.bot.clock.now());
}

test('the response that reaches the budget stops the members, and later ones ask nothing more', async () => {
  const web = await afterSpending(10);
  await web.spend(1, 1);
  expect(web.task(1).state.kind).toBe('queued');
  expect(web.decision.topic).toEqual({ kind: 'budget', spentUsd: 10, raiseUsd: 10 });
  await expect(web.submit({ type: 'resume', ...web.command })).rejects.toMatchObject(refusal({ code: 'over-budget' }));
});

test('spend is counted afresh from local midnight', async () => {
  const web = await afterSpending(4);
  await web.wait(UNTIL_MIDNIGHT - 1);
  await web.spend(1, 5);
  expect(today(web).spentUsd).toBe(9);
  await web.wait(1);
  await web.spend(1, 9);
  expect(web.team.spend).toMatchObject({ today: 9, total: 18 });
  expect(web.task(1).state.kind).toBe('working');
});

test('a paused team stays paused past midnight and a restart, until a tap', async () => {
  const web = await afterSpending(10);
  await web.wait(UNTIL_MIDNIGHT);
  await web.restart();
  await web.assign();
  expect([web.task(1).state.kind, web.task(2).state.kind]).toEqual(['queued', 'queued']);
  await web.tap('raise');
  expect(web.task(1).state.kind).toBe('working');
  expect(today(web)).toEqual({ spentUsd: 0, budgetUsd: 10 });
});

test('changing another setting after midnight does not lift the pause', async () => {
  const web = await afterSpending(10);
  await web.wait(UNTIL_MIDNIGHT);
  await web.submit({ type: 'configure', ...web.command, settings: { language: 'zh' } });
  expect(web.team.paused).toBe('budget');
});

test('Raise budget gives a whole budget more, for that day alone', async () => {
  const web = await afterSpending(12);
  await web.tap('raise');
  expect(today(web)).toEqual({ spentUsd: 12, budgetUsd: 22 });
  await web.wait(UNTIL_MIDNIGHT);
  expect(today(web)).toEqual({ spentUsd: 0, budgetUsd: 10 });
});

test('a larger budget in the settings lifts the pause and withdraws the card', async () => {
  const web = await afterSpending(10);
  await web.submit({ type: 'configure', ...web.command, settings: { budgetUsd: 50 } });
  expect(web.task(1).state.kind).toBe('working');
  expect(only(web.posts('decision')).view.resolution).toEqual({});
});

test("Stop cancels the team's tasks, and new work asks again", async () => {
  const web = await afterSpending(10);
  await web.tap('stop');
  expect(web.task(1).state.kind).toBe('cancelled');
  expect(await web.assign()).toMatchObject({ delay: 'paused' });
  expect(web.decision.topic.kind).toBe('budget');
});
