import { describe, expect, test } from 'vitest';
import { modelInUse } from '../../src/core/bot/model-limits.ts';
import { inboxOf } from '../../src/core/inbox/entries.ts';
import { DAY } from '../../src/core/limits.ts';
import { HOUR } from '../scenarios/stage.ts';
import { OWNER, only, TestTeam } from './test-team.ts';

const statesOf = (web: TestTeam) => Object.values(web.state.tasks).map(({ state }) => state.kind);
const notified = (web: TestTeam) => web.store.all('posts').filter(({ notifies }) => notifies);

describe('a setup that fails with tasks queued', () => {
  async function failing(count: number): Promise<TestTeam> {
    const web = await TestTeam.open({ setup: 'npm cii' });
    const failure = { cause: 'setup', output: 'Unknown command' } as const;
    const verdict = { commit: 'base', setup: 'npm cii', failure };
    await web.submit({ type: 'base-checked', team: web.teamId, attempt: web.team.baseCheck.attempt, verdict });
    for (let number = 1; number <= count; number++) {
      await web.assign();
      const setupFailure = { command: 'npm cii', output: `Unknown command, in clone ${number}` };
      await web.tell(number, { type: 'prepared', branch: `team/web/${number}`, conflicts: [], setupFailure });
    }
    return web;
  }

  test('is one decision and one notification, and mending the setting frees them all', async () => {
    const web = await failing(20);
    expect(only(notified(web)).view).toMatchObject({ shared: { length: 20 } });
    await web.submit({ type: 'configure', ...web.command, settings: { setup: 'npm ci' } });
    expect(web.state.decisions).toEqual({});
    expect(new Set(statesOf(web))).toEqual(new Set(['preparing', 'queued']));
  });

  test.for([
    ['retry', 'preparing'],
    ['cancel', 'cancelled'],
  ] as const)('takes one tap on %s for all', async ([choice, state]) => {
    const web = await failing(3);
    await web.tap(choice);
    expect(statesOf(web)).toEqual([state, state, state]);
  });
});

test('tasks that hit the same error share a decision, which lasts until the last has left it', async () => {
  const web = await TestTeam.open();
  for (const number of [await web.begin(), await web.begin(), await web.begin()]) {
    const detail = number === 3 ? 'Something else' : `No space left in /work/${web.task(number).id}`;
    await web.tell(number, { type: 'job-failed', detail });
  }
  expect(web.posts('decision').map(({ view }) => view.shared)).toEqual([[1, 2], undefined]);

  await web.submit({ type: 'cancel', by: OWNER, task: web.task(1).id });
  expect(web.posts('decision')[0].view).toMatchObject({ task: { number: 2 } });
  await web.write(2, 'There is room now');
  expect(web.decision.task).toBe(web.task(3).id);
});

describe('a host that two members ask for', () => {
  async function asking(): Promise<TestTeam> {
    const web = await TestTeam.open();
    for (const number of [await web.begin(), await web.begin()]) {
      await web.tell(number, { type: 'permission-needed', action: { kind: 'port', port: 5432 }, why: `${number}` });
    }
    return web;
  }

  test('is approved for both with one tap', async () => {
    const web = await asking();
    await web.tap('approve');
    expect([1, 2].map((number) => web.task(number).grants.ports)).toEqual([[5432], [5432]]);
  });

  test('needs no tap once the settings open it', async () => {
    const web = await asking();
    await web.submit({ type: 'configure', ...web.command, settings: { ports: [5432] } });
    expect([web.state.decisions, statesOf(web)]).toEqual([{}, ['working', 'working']]);
  });
});

describe("one model's usage limit", () => {
  async function limited(): Promise<TestTeam> {
    const web = await TestTeam.open({ model: 'opus' });
    await web.submit({ type: 'add', ...web.command, member: 'sol', model: 'sonnet' });
    const retryAt = web.bot.clock.now() + 3 * DAY;
    for (const number of [await web.begin(), await web.begin()]) {
      await web.tell(number, { type: 'model-failed', cause: 'limit', detail: '429', family: 'opus', retryAt });
    }
    await web.begin();
    return web;
  }

  test("holds only that model's work, with one decision, until its time is over", async () => {
    const web = await limited();
    expect([statesOf(web), web.task(3).member]).toEqual([['queued', 'queued', 'working'], 'sol']);
    expect(only(notified(web)).view).toMatchObject({ topic: { family: 'opus', fallback: 'sonnet' } });
    await web.wait(3 * DAY);
    expect([web.state.decisions, statesOf(web)]).toEqual([{}, ['working', 'working', 'working']]);
  });

  test('is got round by switching, for as long as it lasts', async () => {
    const web = await limited();
    await web.tap('switch');
    expect([statesOf(web), modelInUse(web, 'opus')]).toEqual([['working', 'working', 'working'], 'sonnet']);
    await web.wait(3 * DAY);
    expect(modelInUse(web, 'opus')).toBe('opus');
  });
});

test('a limit on the whole account that lasts for hours notifies, and can be tried again', async () => {
  const web = await TestTeam.open();
  const retryAt = web.bot.clock.now() + 5 * HOUR;
  await web.tell(await web.begin(), { type: 'model-failed', cause: 'limit', detail: '429', retryAt });
  expect(only(notified(web)).view.kind).toBe('model-trouble');
  expect(only(inboxOf(web.state)).kind).toBe('held');
  await web.submit({ type: 'retry-model', by: OWNER });
  expect(statesOf(web)).toEqual(['working']);
});
