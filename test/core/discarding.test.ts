import { expect, test } from 'vitest';
import { mergeOffered } from '../../src/core/outcomes/record.ts';
import { OWNER, TestTeam } from './test-team.ts';

const cards = (web: TestTeam) => web.posts('outcome').map(({ view }) => view.outcome);
const tap = (web: TestTeam, type: string, index: number) =>
  web.submit({ type, by: OWNER, outcome: cards(web)[index].id });

/** #2 builds on #1, whose result is discarded. */
async function discarded(): Promise<TestTeam> {
  const web = await TestTeam.open();
  await web.finish(await web.begin());
  await web.finish(await web.begin({ after: [1] }));
  await tap(web, 'discard', 0);
  return web;
}

test('a result that builds on a discarded one says so, and its merge corrects that one’s card', async () => {
  const web = await discarded();
  expect(cards(web)[1].work.discarded).toEqual([1]);
  await tap(web, 'merge', 1);
  await web.land('commit2');
  expect(cards(web)[0].withdrawn).toBe('in-base');

  await tap(web, 'undo', 1);
  await web.land('revert');
  expect([1, 2].map((number) => web.task(number).conversation.inbox.at(-1).body.kind)).toEqual(['undone', 'undone']);
});

test('Restore offers it again', async () => {
  const web = await discarded();
  await tap(web, 'restore', 0);
  expect([mergeOffered(cards(web)[0]), cards(web)[1].work.discarded]).toEqual(['merge', undefined]);
});

test('once its task has gone back to work, it cannot be restored', async () => {
  const web = await discarded();
  await web.write(1, 'Try another way');
  expect(cards(web)[0].withdrawn).toBe('replaced');
  await expect(tap(web, 'restore', 0)).rejects.toThrow();
});
