import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { LIMITS } from '../../src/core/limits.ts';
import { OWNER, only, refusal, TestTeam } from '../core/test-team.ts';

test("a user's event overtakes a backlog of 1,000 reports, which keep their order", async () => {
  const web = await TestTeam.open();
  await web.begin();
  const applied: number[] = [];
  const numbers = Array.from({ length: 1000 }, (_, index) => index);
  const backlog = numbers.map((number) => web.report(1, 'progress', `${number}`).then(() => applied.push(number)));

  // As from the socket, which is read only if the engine lets the event loop turn.
  await setImmediate();
  await web.assign();
  expect(applied.length).toBeLessThan(100);
  await Promise.all(backlog);
  expect(applied).toEqual(numbers);
});

test('reports that pile up share a write, and one that is refused takes no other with it', async () => {
  const web = await TestTeam.open();
  await web.begin();
  await web.bot.quiet();
  const writes = vi.spyOn(web.store, 'commit');
  const report = (summary: string) => web.report(1, 'progress', summary);

  await Promise.all(['a', 'b', 'c', 'd', 'e'].map(report));
  expect(writes).toHaveBeenCalledOnce();

  const answers = await Promise.allSettled(['f', 'g', 'x'.repeat(LIMITS.reportLength + 1), 'h'].map(report));
  expect(answers.map(({ status }) => status)).toEqual(['fulfilled', 'fulfilled', 'rejected', 'fulfilled']);
  expect(web.task(1).progress.notes.join('')).toBe('abcdefgh');
});

test('a full disk refuses commands, changes nothing, and is logged once', async () => {
  const web = await TestTeam.open();
  const before = web.state;
  web.store.isFull = true;
  for (const text of ['One', 'Two']) {
    await expect(web.assign({ text })).rejects.toMatchObject(
      refusal({ code: 'not-stored', detail: 'the disk is full' }),
    );
  }
  expect(web.state).toBe(before);
  expect(web.bot.errorsLogged).toEqual(['the disk is full']);

  web.store.isFull = false;
  expect(await web.assign()).toMatchObject({ number: 1 });
});

test('a finished task leaves memory, can still be found, and comes back when the user writes to it', async () => {
  const web = await TestTeam.open();
  await web.finish(await web.begin());
  await web.tell(1, { type: 'released', saved: true });
  const { id } = web.task(1);
  expect(web.state.tasks).toEqual({});
  expect(await web.bot.engine.client.find('tasks', id)).toMatchObject({ state: { kind: 'done' } });

  await web.write(1, 'One more thing');
  expect(web.state.tasks[id]).toMatchObject({ state: { kind: 'preparing' } });
});

test.for(['constructor', '__proto__', 'nothing'])('the id %s names no record', async (id) => {
  const web = await TestTeam.open();
  expect(await web.bot.engine.client.find('tasks', id)).toBeUndefined();
  await expect(web.submit({ type: 'decide', by: OWNER, decision: id, choice: 'approve' })).rejects.toMatchObject(
    refusal({ code: 'stale-button' }),
  );
});

test('a member that dies with a shutdown has not crashed, and resumes at the next start', async () => {
  const web = await TestTeam.open();
  await web.begin();
  await web.bot.quiet();
  for (const call of web.bot.calls) if (call.job.kind === 'prepare') call.return();
  await web.bot.quiet();
  const { context } = only([...web.bot.calls].filter(({ job }) => job.kind === 'run'));

  const stopping = web.bot.engine.stop();
  const { id, attempt } = web.task(1);
  await context.submit({ type: 'crashed', task: id, attempt, detail: 'killed' });
  for (const call of web.bot.calls) call.return();
  await stopping;

  await web.restart();
  expect(web.task(1)).toMatchObject({ state: { kind: 'working' }, retryCounts: { crashes: 0 } });
});
