import { expect, test } from 'vitest';
import { spendOfAll, spendToday } from '../../src/core/budget/record.ts';
import { DAY, HOUR } from '../../src/core/limits.ts';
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
  expect(web.decision.topic).toEqual({ kind: 'budget', spentUsd: 11, raiseUsd: 10 });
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
  await web.tap('resume');
  expect(web.task(1).state.kind).toBe('working');
  expect(today(web)).toEqual({ spentUsd: 0, budgetUsd: 10 });
});

test('at midnight the board starts the new day, and the card says which day its amount is of', async () => {
  const web = await afterSpending(10);
  await web.wait(UNTIL_MIDNIGHT);
  expect(only(web.posts('board')).view.spentUsd).toBe(0);
  expect(only(web.posts('decision')).view.topic).toMatchObject({ spentUsd: 10, day: '2030-01-15' });
});

test("the user's own pause outlasts a larger budget", async () => {
  const web = await afterSpending(10);
  await web.submit({ type: 'pause', ...web.command });
  await web.submit({ type: 'configure', ...web.command, settings: { budgetUsd: 100 } });
  expect([web.team.paused, web.task(1).state.kind]).toEqual(['user', 'queued']);
});

test('spend that cannot be counted stops the team until a tap', async () => {
  const web = await afterSpending(1);
  for (const _ of [1, 2]) await web.submit({ type: 'spend-unknown', team: web.teamId, detail: 'no reading' });
  expect([web.decision.topic.kind, web.task(1).state.kind]).toEqual(['spend-unknown', 'queued']);
  await web.tap('resume');
  expect(web.task(1).state.kind).toBe('working');
});

test("the last seven days' spend is kept, and no more", async () => {
  const web = await afterSpending(1);
  for (let day = 0; day < 9; day++) {
    await web.wait(DAY);
    await web.spend(1, 2);
  }
  const { spendByDay } = web.state.bot.main;
  expect(Object.keys(spendByDay)).toHaveLength(7);
  expect(spendOfAll(spendByDay, web.bot.clock.now() + DAY)).toEqual({ todayUsd: 0, weekUsd: 12 });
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
  expect(await web.assign()).toMatchObject({ delay: 'over-budget' });
  expect(web.decision.topic.kind).toBe('budget');
});
