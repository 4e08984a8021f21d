import { describe, expect, test } from 'vitest';
import { DELAYS, HOUR } from '../../src/team/limits.ts';
import { Office, only } from './office.ts';

describe('outcomes', () => {
  const notices = (office: Office): boolean[] => office.posts('outcome').map(({ notifies }) => notifies);

  test('notify a user once a minute, counted from the last one that did', async () => {
    const office = await Office.open();
    for (const pause of [0, DELAYS.outcomeQuiet - 1, 1]) {
      await office.wait(pause);
      await office.finish(await office.begin());
    }
    expect(notices(office)).toEqual([true, false, true]);
  });

  test("do not use up another user's minute, nor silence a decision", async () => {
    const office = await Office.open();
    await office.finish(await office.begin());
    await office.finish(await office.begin({ by: { id: '2', name: 'Colleague' } }));
    await office.report(await office.begin(), 'blocked');
    expect(notices(office)).toEqual([true, true]);
    expect(only(office.posts('decision')).notifies).toBe(true);
  });
});

describe('a wrap-up', () => {
  const kinds = (office: Office): string[] => office.posts('outcome').map(({ view }) => view.outcome.kind);

  test('follows the last outcome of tasks that overlapped', async () => {
    const office = await Office.open();
    for (const number of [await office.begin(), await office.begin(), await office.begin()]) {
      await office.spend(number, 1);
      await office.finish(number);
    }
    await office.summarise();
    expect(kinds(office)).toEqual(['task', 'task', 'task', 'wrap-up']);
    expect(office.posts('outcome').at(-1)?.view.outcome).toMatchObject({ count: 3, usd: 3 });
  });

  test('does not follow tasks that came one after another', async () => {
    const office = await Office.open();
    await office.finish(await office.begin());
    await office.finish(await office.begin());
    await office.summarise();
    expect(kinds(office)).toEqual(['task', 'task']);
  });

  test('does not wait for a task that is blocked', async () => {
    const office = await Office.open();
    const [first, second, third] = [await office.begin(), await office.begin(), await office.begin()];
    await office.finish(first);
    await office.finish(second);
    await office.report(third, 'blocked');
    await office.summarise();
    expect(kinds(office)).toEqual(['task', 'task', 'wrap-up']);
  });
});

describe('a decision', () => {
  async function blocked(): Promise<Office> {
    const office = await Office.open();
    await office.report(await office.begin(), 'blocked');
    return office;
  }

  test('gets one reminder after an hour, across restarts, and never expires', async () => {
    const office = await blocked();
    await office.showPosts();
    await office.wait(DELAYS.reminder - 1);
    expect(office.posts('reminder')).toEqual([]);
    await office.restart();
    await office.wait(1);
    expect(only(office.posts('reminder')).notifies).toBe(true);

    await office.restart();
    await office.wait(1000 * HOUR);
    expect(office.posts('reminder')).toHaveLength(1);
    await office.tap('retry');
    expect(office.task(1).state).toBe('working');
  });

  test('gets no reminder once it is settled', async () => {
    const office = await blocked();
    await office.showPosts();
    await office.tap('retry');
    await office.wait(DELAYS.reminder);
    expect(office.posts('reminder')).toEqual([]);
  });

  test('that was settled before Discord could show it wakes nobody', async () => {
    const office = await blocked();
    await office.write(1, 'Try the other way');
    expect(only(office.posts('decision')).notifies).toBe(false);
  });
});

describe('a card', () => {
  test('shows steps at most every five seconds, also those that come during an edit', async () => {
    const office = await Office.open();
    await office.begin();
    await office.showPosts();
    await office.showPosts();
    const delay = (): number => only(office.posts('task')).dueAt - office.bot.clock.now();

    await office.tell(1, { type: 'stepped', step: 'one' });
    expect(delay()).toBe(DELAYS.cardChatter);
    await office.wait(DELAYS.cardChatter);
    const { id, revision, message } = only(office.posts('task'));
    await office.tell(1, { type: 'stepped', step: 'two' });
    await office.submit({ type: 'post-shown', post: id, revision, message });
    expect(delay()).toBe(DELAYS.cardChatter);

    await office.report(1, 'blocked');
    expect(delay()).toBeLessThanOrEqual(0);
  });

  test('goes back to waiting after a pressing edit, however steadily steps keep coming', async () => {
    const office = await Office.open();
    await office.begin();
    await office.showPosts();
    const { id, revision, message } = only(office.posts('task'));
    await office.tell(1, { type: 'stepped', step: 'one' });
    await office.submit({ type: 'post-shown', post: id, revision, message });
    expect(only(office.posts('task')).dueAt).toBe(office.bot.clock.now() + DELAYS.cardChatter);
  });

  test("is edited when its team's language changes", async () => {
    const office = await Office.open();
    await office.showPosts();
    await office.submit({ type: 'configure', ...office.command, settings: { language: 'zh' } });
    expect(only(office.posts('board'))).toMatchObject({ language: 'zh', shown: 1, revision: 2 });
  });
});

test('an outage that hits three members gives one notice, and they resume by themselves', async () => {
  const office = await Office.open();
  const numbers = [await office.begin(), await office.begin(), await office.begin()];
  const states = (): string[] => numbers.map((number) => office.task(number).state);
  for (const number of numbers) await office.tell(number, { type: 'model-failed', cause: 'outage', detail: '529' });

  await office.wait(DELAYS.firstModelRetry);
  expect(states()).toEqual(['working', 'queued', 'queued']);
  await office.spend(1, 0.01);
  expect(states()).toEqual(['working', 'working', 'working']);
  expect(office.posts('model-trouble')).toHaveLength(1);
});
