import { describe, expect, test } from 'vitest';
import { DELAYS, HOUR } from '../../src/core/limits.ts';
import { only, TestTeam } from './test-team.ts';

describe('outcomes', () => {
  const notices = (web: TestTeam): boolean[] => web.posts('outcome').map(({ notifies }) => notifies);

  test('notify a user once a minute, counted from the last one that did', async () => {
    const web = await TestTeam.open();
    for (const pause of [0, DELAYS.outcomeQuiet - 1, 1]) {
      await web.wait(pause);
      await web.finish(await web.begin());
    }
    expect(notices(web)).toEqual([true, false, true]);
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
    expect(web.posts('reminder')).toEqual([]);
    await web.restart();
    await web.wait(1);
    expect(only(web.posts('reminder')).notifies).toBe(true);

    await web.restart();
    await web.wait(1000 * HOUR);
    expect(web.posts('reminder')).toHaveLength(1);
    await web.tap('retry');
    expect(web.task(1).state.kind).toBe('working');
  });

  test('gets no reminder once it is settled', async () => {
    const web = await blocked();
    await web.showPosts();
    await web.tap('retry');
    await web.wait(DELAYS.reminder);
    expect(web.posts('reminder')).toEqual([]);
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
  expect(web.posts('model-trouble')).toHaveLength(1);
});
