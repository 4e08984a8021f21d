import { expect, test } from 'vitest';
import { HOUR } from '../../src/team/limits.ts';
import { spendToday } from '../../src/team/queries.ts';
import { Office, only, refusal } from './office.ts';

/** The office opens at ten in the evening. */
const UNTIL_MIDNIGHT = 2 * HOUR;

async function afterSpending(usd: number): Promise<Office> {
  const office = await Office.open({ budgetUsd: 10 });
  await office.spend(await office.begin(), usd);
  return office;
}

function today(office: Office): { spentUsd: number; budgetUsd: number } {
  return spendToday(office.team, office.bot.clock.now());
}

test('the response that reaches the budget stops the members, and later ones ask nothing more', async () => {
  const office = await afterSpending(10);
  await office.spend(1, 1);
  expect(office.task(1).state).toBe('queued');
  expect(office.decision.subject).toEqual({ kind: 'budget', spentUsd: 10, raiseUsd: 10 });
  await expect(office.submit({ type: 'resume', ...office.command })).rejects.toMatchObject(
    refusal({ code: 'over-budget' }),
  );
});

test('spend is counted afresh from local midnight', async () => {
  const office = await afterSpending(4);
  await office.wait(UNTIL_MIDNIGHT - 1);
  await office.spend(1, 5);
  expect(today(office).spentUsd).toBe(9);
  await office.wait(1);
  await office.spend(1, 9);
  expect(office.team.spend).toMatchObject({ today: 9, total: 18 });
  expect(office.task(1).state).toBe('working');
});

test('a paused team stays paused past midnight and a restart, until a tap', async () => {
  const office = await afterSpending(10);
  await office.wait(UNTIL_MIDNIGHT);
  await office.restart();
  await office.assign();
  expect([office.task(1).state, office.task(2).state]).toEqual(['queued', 'queued']);
  await office.tap('raise');
  expect(office.task(1).state).toBe('working');
  expect(today(office)).toEqual({ spentUsd: 0, budgetUsd: 10 });
});

test('changing another setting after midnight does not lift the pause', async () => {
  const office = await afterSpending(10);
  await office.wait(UNTIL_MIDNIGHT);
  await office.submit({ type: 'configure', ...office.command, settings: { language: 'zh' } });
  expect(office.team.paused).toBe('budget');
});

test('Raise budget gives a whole budget more, for that day alone', async () => {
  const office = await afterSpending(12);
  await office.tap('raise');
  expect(today(office)).toEqual({ spentUsd: 12, budgetUsd: 22 });
  await office.wait(UNTIL_MIDNIGHT);
  expect(today(office)).toEqual({ spentUsd: 0, budgetUsd: 10 });
});

test('a larger budget in the settings lifts the pause and withdraws the card', async () => {
  const office = await afterSpending(10);
  await office.submit({ type: 'configure', ...office.command, settings: { budgetUsd: 50 } });
  expect(office.task(1).state).toBe('working');
  expect(only(office.posts('decision')).view.resolution).toEqual({});
});

test("Stop cancels the team's tasks, and new work asks again", async () => {
  const office = await afterSpending(10);
  await office.tap('stop');
  expect(office.task(1).state).toBe('cancelled');
  expect(await office.assign()).toMatchObject({ delay: 'paused' });
  expect(office.decision.subject.kind).toBe('budget');
});
