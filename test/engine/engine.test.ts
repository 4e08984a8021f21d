import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { LIMITS } from '../../src/team/limits.ts';
import { Office, OWNER, only, refusal } from '../team/office.ts';

test("a user's event overtakes a backlog of 1,000 reports, which keep their order", async () => {
  const office = await Office.open();
  await office.begin();
  const applied: number[] = [];
  const numbers = Array.from({ length: 1000 }, (_, index) => index);
  const backlog = numbers.map((number) => office.report(1, 'progress', `${number}`).then(() => applied.push(number)));

  // As from the socket, which is read only if the engine lets the event loop turn.
  await setImmediate();
  await office.assign();
  expect(applied.length).toBeLessThan(100);
  await Promise.all(backlog);
  expect(applied).toEqual(numbers);
});

test('reports that pile up share a write, and one that is refused takes no other with it', async () => {
  const office = await Office.open();
  await office.begin();
  await office.bot.quiet();
  const writes = vi.spyOn(office.store, 'commit');
  const report = (summary: string) => office.report(1, 'progress', summary);

  await Promise.all(['a', 'b', 'c', 'd', 'e'].map(report));
  expect(writes).toHaveBeenCalledOnce();

  const answers = await Promise.allSettled(['f', 'g', 'x'.repeat(LIMITS.reportLength + 1), 'h'].map(report));
  expect(answers.map(({ status }) => status)).toEqual(['fulfilled', 'fulfilled', 'rejected', 'fulfilled']);
  expect(office.task(1).notes.join('')).toBe('abcdefgh');
});

test('a full disk refuses commands, changes nothing, and is logged once', async () => {
  const office = await Office.open();
  const before = office.state;
  office.store.isFull = true;
  for (const text of ['One', 'Two']) {
    await expect(office.assign({ text })).rejects.toMatchObject(
      refusal({ code: 'not-stored', detail: 'the disk is full' }),
    );
  }
  expect(office.state).toBe(before);
  expect(office.bot.errorsLogged).toEqual(['the disk is full']);

  office.store.isFull = false;
  expect(await office.assign()).toMatchObject({ number: 1 });
});

test('a finished task leaves memory, can still be found, and comes back when the user writes to it', async () => {
  const office = await Office.open();
  await office.finish(await office.begin());
  await office.tell(1, { type: 'released', saved: true });
  const { id } = office.task(1);
  expect(office.state.tasks).toEqual({});
  expect(await office.bot.engine.ledger.find('tasks', id)).toMatchObject({ state: 'done' });

  await office.write(1, 'One more thing');
  expect(office.state.tasks[id]).toMatchObject({ state: 'preparing' });
});

test.for(['constructor', '__proto__', 'nothing'])('the id %s names no record', async (id) => {
  const office = await Office.open();
  expect(await office.bot.engine.ledger.find('tasks', id)).toBeUndefined();
  await expect(office.submit({ type: 'decide', by: OWNER, decision: id, choice: 'approve' })).rejects.toMatchObject(
    refusal({ code: 'stale-button' }),
  );
});

test('a member that dies with a shutdown has not crashed, and resumes at the next start', async () => {
  const office = await Office.open();
  await office.begin();
  await office.bot.quiet();
  for (const call of office.bot.calls) if (call.job.kind === 'prepare') call.return();
  await office.bot.quiet();
  const { context } = only([...office.bot.calls].filter(({ job }) => job.kind === 'run'));

  const stopping = office.bot.engine.stop();
  const { id, attempt } = office.task(1);
  await context.submit({ type: 'crashed', task: id, attempt, detail: 'killed' });
  for (const call of office.bot.calls) call.return();
  await stopping;

  await office.restart();
  expect(office.task(1)).toMatchObject({ state: 'working', strikes: { crashes: 0 } });
});
