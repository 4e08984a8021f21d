import { afterEach, expect, test, vi } from 'vitest';
import { DAY, HOUR } from '../../src/core/limits.ts';
import { readCron, timingOf } from '../../src/core/schedules/times.ts';
import { changesAt } from '../simulation/actors/workspace.ts';
import { Bot } from '../simulation/bot.ts';
import { OWNER, only, RUNTIME, refusal, TestTeam } from './test-team.ts';

afterEach(() => vi.unstubAllEnvs());

async function hourly(): Promise<TestTeam> {
  const web = await TestTeam.open();
  await web.submit({ type: 'schedule', ...web.command, text: 'Update dependencies', when: '0 * * * *' });
  return web;
}

async function runFirst(web: TestTeam): Promise<void> {
  await web.wait(HOUR);
  await web.tell(1, { type: 'prepared', branch: 'team/web/1', conflicts: [] });
  await web.report(1, 'done');
}

test.for([
  [
    'a skipped time comes an hour later',
    '30 2 * * *',
    '2027-03-13T12:00Z',
    ['03-14T07:30', '03-15T06:30', '03-16T06:30'],
  ],
  ['a repeated time comes once', '30 1 * * *', '2027-11-06T12:00Z', ['11-07T05:30', '11-08T06:30', '11-09T06:30']],
  [
    'every hour goes by the hours that pass',
    '30 * * * *',
    '2027-11-07T05:00Z',
    ['11-07T05:30', '11-07T06:30', '11-07T07:30'],
  ],
  [
    'every hour is not doubled either',
    '30 * * * *',
    '2027-03-14T06:00Z',
    ['03-14T06:30', '03-14T07:30', '03-14T08:30'],
  ],
] as const)('when the clocks change, %s', ([, cron, now, expected]) => {
  vi.stubEnv('TZ', 'America/New_York');
  const { times, timeZone } = timingOf(cron, Date.parse(now));
  expect([timeZone, times.map((time) => new Date(time).toISOString().slice(5, 16))]).toEqual([
    'America/New_York',
    expected,
  ]);
});

test.for([
  [' 0  9 * * 1–5 ', '0 9 * * 1-5'],
  ['`0 9 * * MON, FRI`', '0 9 * * MON,FRI'],
  ['０　２　＊　＊　＊', '0 2 * * *'],
  ['weekdays at 9', undefined],
  ['每晚两点', undefined],
])('%j is read as the cron line %j', ([typed, cron]) => {
  expect(readCron(typed, 0)).toBe(cron);
});

test.for([
  ['61 9 * * *', 'bad-cron'],
  ['0 0 30 2 *', 'never-due'],
])('%j is refused', async ([when, code]) => {
  const web = await TestTeam.open();
  await expect(web.submit({ type: 'schedule', ...web.command, text: 'Do it', when })).rejects.toMatchObject(
    refusal({ code }),
  );
});

test('plain words run nothing until the user has confirmed what the lead made of them', async () => {
  const web = await TestTeam.open();
  const { schedule } = await web.submit({ type: 'schedule', ...web.command, text: 'Do it', when: 'hourly' });
  await web.submit({ type: 'schedule-read', schedule, cron: '0 * * * *' });
  await web.wait(2 * HOUR);
  expect([web.team.taskCount, web.decision.topic.timing.times[0] > web.bot.clock.now()]).toEqual([0, true]);
  await web.tap('start');
  await web.wait(HOUR);
  expect(web.team.taskCount).toBe(1);
});

test('the runs that were missed while the bot was down become one', async () => {
  const web = await hourly();
  web.bot = await Bot.start(RUNTIME, { store: web.store, now: web.bot.clock.now() + DAY });
  await web.wait(0);
  await web.submit({ type: 'cancel', by: OWNER, task: web.task(1).id });
  await web.wait(0);
  expect(web.team.taskCount).toBe(1);
});

test('no run starts while the last is going on, or its result is unmerged', async () => {
  const web = await hourly();
  await runFirst(web);
  await web.wait(HOUR);
  await web.pass(1);
  await web.wait(HOUR);
  expect(web.team.taskCount).toBe(1);
  await web.submit({ type: 'discard', by: OWNER, outcome: only(Object.keys(web.state.outcomes)) });
  await web.wait(HOUR);
  expect(web.team.taskCount).toBe(2);
});

test.for([
  [0, true, false],
  [0, false, true],
  [1, true, true],
] as const)('a run that changes %i files, where "no news" is %j, notifies: %j', async ([files, isNoNews, notifies]) => {
  const web = await hourly();
  await runFirst(web);
  await web.check(1, { changes: changesAt('commit1', files) });
  await web.submit({ type: 'summarised', outcome: only(Object.keys(web.state.outcomes)), isNoNews });
  expect(!!only(web.posts('outcome')).notifies).toBe(notifies);
});

test('a paused team keeps one run for when it is resumed', async () => {
  const web = await hourly();
  await web.submit({ type: 'pause', ...web.command });
  for (const _ of [1, 2, 3]) await web.wait(HOUR);
  expect([web.team.taskCount, web.task(1).state.kind]).toEqual([1, 'queued']);
});
