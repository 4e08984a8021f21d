import { describe, expect, test } from 'vitest';
import { DELAYS, HOUR } from '../../src/core/limits.ts';
import { MINUTE } from '../scenarios/stage.ts';
import { OWNER } from '../simulation/actors/user.ts';
import { only, TestTeam } from './test-team.ts';

describe('outcomes', () => {
  const notices = (web: TestTeam): boolean[] => web.posts('outcome').map(({ notifies }) => notifies);

  test('notify a user once a minute, and the card that did names those that followed it', async () => {
    const web = await TestTeam.open();
    const numbers = [await web.begin(), await web.begin(), await web.begin()];
    for (const [index, pause] of [0, DELAYS.outcomeQuiet - 1, 1].entries()) {
      await web.wait(pause);
      await web.finish(numbers[index]);
    }
    await web.submit({ type: 'script-posted', team: web.teamId, text: 'Deployed', files: [] });
    expect(notices(web)).toEqual([true, false, true]);
    expect(web.posts('outcome').map(({ followers }) => followers)).toMatchObject([
      [{ kind: 'done', tasks: [2] }],
      undefined,
      [{ kind: 'notice', subject: 'Deployed' }],
    ]);
  });

  test('that came silently, and still wait an hour later, are brought by a reminder', async () => {
    const web = await TestTeam.open();
    for (const number of [await web.begin(), await web.begin()]) await web.finish(number);
    await web.wait(DELAYS.reminder);
    expect(only(web.posts('summary'))).toMatchObject({ notifies: true, view: { covers: { length: 2 } } });
  });

  test('notify again at once if the user has acted since the last one', async () => {
    const web = await TestTeam.open();
    for (const _ of [1, 2]) await web.finish(await web.begin());
    expect(notices(web)).toEqual([true, true]);
  });

  test("do not use up another user's minute, nor silence a decision", async () => {
    const web = await TestTeam.open();
    await web.finish(await web.begin());
    await web.finish(await web.begin({ by: { id: '2', name: 'Colleague' } }));
    await web.report(await web.begin(), 'blocked');
    expect(notices(web)).toEqual([true, true]);
    expect(only(web.posts('decision')).notifies).toBe(true);
  });
});

describe('a batch outcome', () => {
  const kinds = (web: TestTeam): string[] => web.posts('outcome').map(({ view }) => view.outcome.kind);

  test('follows the last outcome of tasks that overlapped', async () => {
    const web = await TestTeam.open();
    for (const number of [await web.begin(), await web.begin(), await web.begin()]) {
      await web.spend(number, 1);
      await web.finish(number);
    }
    await web.summarise();
    expect(kinds(web)).toEqual(['task', 'task', 'task', 'batch']);
    expect(web.posts('outcome').at(-1)?.view.outcome).toMatchObject({ count: 3, usd: 3 });
  });

  test('does not follow tasks that came one after another', async () => {
    const web = await TestTeam.open();
    await web.finish(await web.begin());
    await web.finish(await web.begin());
    await web.summarise();
    expect(kinds(web)).toEqual(['task', 'task']);
  });

  test('does not wait for a task that is blocked', async () => {
    const web = await TestTeam.open();
    const [first, second, third] = [await web.begin(), await web.begin(), await web.begin()];
    await web.finish(first);
    await web.finish(second);
    await web.report(third, 'blocked');
    await web.summarise();
    expect(kinds(web)).toEqual(['task', 'task', 'batch']);
    expect(web.posts('outcome').at(-1)?.view.outcome.stuck).toEqual([third]);
  });
});

describe('a decision', () => {
  async function blocked(): Promise<TestTeam> {
    const web = await TestTeam.open();
    await web.report(await web.begin(), 'blocked');
    return web;
  }

  test('gets one reminder after an hour, across restarts, and never expires', async () => {
    const web = await blocked();
    await web.showPosts();
    await web.wait(DELAYS.reminder - 1);
    expect(web.posts('summary')).toEqual([]);
    await web.restart();
    await web.wait(1);
    expect(only(web.posts('summary')).notifies).toBe(true);

    await web.restart();
    await web.wait(1000 * HOUR);
    expect(web.posts('summary')).toHaveLength(1);
    await web.tap('retry');
    expect(web.task(1).state.kind).toBe('working');
  });

  test('shares one reminder with all that waits, which empties as they are answered', async () => {
    const web = await blocked();
    for (const _ of [2, 3, 4, 5]) {
      await web.wait(MINUTE);
      await web.report(await web.begin(), 'blocked');
    }
    await web.wait(DELAYS.reminder - 4 * MINUTE);
    await web.wait(DELAYS.reminder);
    for (const left of [5, 4, 3, 2, 1]) {
      expect(only(web.posts('summary')).view.covers).toHaveLength(left);
      await web.submit({ type: 'cancel', by: OWNER, task: web.task(left).id });
    }
    expect(only(web.posts('summary'))).toMatchObject({ active: false, view: { entries: [] } });
  });

  test('gets no reminder once it is settled', async () => {
    const web = await blocked();
    await web.showPosts();
    await web.tap('retry');
    await web.wait(DELAYS.reminder);
    expect(web.posts('summary')).toEqual([]);
  });

  test('that was settled before Discord could show it wakes nobody', async () => {
    const web = await blocked();
    await web.write(1, 'Try the other way');
    expect(only(web.posts('decision')).notifies).toBe(false);
  });
});

describe('a card', () => {
  test('shows steps at most every five seconds, also those that come during an edit', async () => {
    const web = await TestTeam.open();
    await web.begin();
    await web.showPosts();
    await web.showPosts();
    const delay = (): number => only(web.posts('task')).dueAt - web.bot.clock.now();

    await web.tell(1, { type: 'stepped', step: 'one' });
    expect(delay()).toBe(DELAYS.minorEdit);
    await web.wait(DELAYS.minorEdit);
    const { id, revision, message } = only(web.posts('task'));
    await web.tell(1, { type: 'stepped', step: 'two' });
    await web.submit({ type: 'post-shown', post: id, revision, message });
    expect(delay()).toBe(DELAYS.minorEdit);

    await web.report(1, 'blocked');
    expect(delay()).toBeLessThanOrEqual(0);
  });

  test('goes back to waiting after an urgent edit, however steadily steps keep coming', async () => {
    const web = await TestTeam.open();
    await web.begin();
    await web.showPosts();
    const { id, revision, message } = only(web.posts('task'));
    await web.tell(1, { type: 'stepped', step: 'one' });
    await web.submit({ type: 'post-shown', post: id, revision, message });
    expect(only(web.posts('task')).dueAt).toBe(web.bot.clock.now() + DELAYS.minorEdit);
  });

  test("is edited when its team's language changes", async () => {
    const web = await TestTeam.open();
    await web.showPosts();
    await web.submit({ type: 'configure', ...web.command, settings: { language: 'zh' } });
    expect(only(web.posts('board'))).toMatchObject({ language: 'zh', shown: 1, revision: 2 });
  });
});

test('an outage that hits three members gives one notice, and they resume by themselves', async () => {
  const web = await TestTeam.open();
  const numbers = [await web.begin(), await web.begin(), await web.begin()];
  const states = (): string[] => numbers.map((number) => web.task(number).state.kind);
  for (const number of numbers) await web.tell(number, { type: 'model-failed', cause: 'outage', detail: '529' });

  await web.wait(DELAYS.firstModelRetry);
  expect(states()).toEqual(['working', 'queued', 'queued']);
  await web.spend(1, 0.01);
  expect(states()).toEqual(['working', 'working', 'working']);
  expect(only(web.posts('model-trouble'))).toMatchObject({ notifies: false, view: { isOver: true } });
});

describe('in the quiet hours', () => {
  // The clock starts at 22:00.
  const quietHours = { from: 21 * 60, to: 8 * 60 };
  const notified = (web: TestTeam) => web.store.all('posts').filter(({ notifies }) => notifies);

  test('nothing notifies, and their end brings one notification with all that came', async () => {
    const web = await TestTeam.open({}, { quietHours });
    await web.finish(await web.begin());
    await web.report(await web.begin(), 'blocked');
    await web.submit({ type: 'script-posted', team: web.teamId, text: 'Deployed', files: [] });
    await web.wait(2 * HOUR);
    await web.restart({ quietHours });
    await web.wait(8 * HOUR - 1);
    expect(notified(web)).toEqual([]);

    await web.wait(1);
    await web.wait(5 * HOUR);
    const entries = [{ kind: 'blocked' }, { kind: 'result' }];
    expect(only(notified(web)).view).toMatchObject({ cause: 'morning', entries, news: [{ subject: 'Deployed' }] });
  });

  test('what was dealt with in the night wakes nobody in the morning', async () => {
    const web = await TestTeam.open({}, { quietHours });
    await web.report(await web.begin(), 'blocked');
    await web.tap('cancel');
    await web.wait(12 * HOUR);
    expect(notified(web)).toEqual([]);
  });

  test('switching them off brings what was held back', async () => {
    const web = await TestTeam.open({}, { quietHours });
    await web.report(await web.begin(), 'blocked');
    await web.restart();
    expect(only(notified(web)).view.kind).toBe('summary');
  });
});
