import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { UserError } from '../../src/core/errors.ts';
import { SECOND } from '../../src/core/limits.ts';
import type { Handlers, JobContext, Submit } from '../../src/core/ports.ts';
import type { Job } from '../../src/core/subjects.ts';
import type { Team } from '../../src/core/teams/record.ts';
import { OK } from '../../src/core/transaction.ts';
import { createRunner } from '../../src/engine/runner.ts';
import { describeError } from '../../src/language/wording.ts';
import { sleep } from '../../src/system/clock.ts';
import { EVENING, FakeClock } from '../simulation/fake-clock.ts';

const TEAM = { id: 't1', name: 'web' } as Team;
const JOB: Job = { kind: 'close', id: 'close', team: TEAM };

interface Bench {
  clock: FakeClock;
  reconcile(...jobs: Job[]): Promise<void>;
  wait(ms: number): Promise<void>;
}

function benchOf(close: (job: Job, context: JobContext) => Promise<unknown>, submit: Submit = async () => OK): Bench {
  const clock = new FakeClock();
  const logger = { debug() {}, info() {}, warn() {}, error() {} };
  const runner = createRunner({ handlers: { close } as unknown as Handlers, submit, clock, logger, describeError });
  return {
    clock,
    reconcile: (...jobs) => setImmediate(runner.reconcile(jobs)),
    wait: (ms) => setImmediate(clock.advance(ms)),
  };
}

test('a job that is still called for is tried again, with a back-off that stops growing at a minute', async () => {
  const bench = benchOf(async () => {});
  await bench.reconcile(JOB);
  const waits: number[] = [];
  while (waits.length < 8) {
    waits.push(bench.clock.untilNextTimer() / SECOND);
    await bench.wait(bench.clock.untilNextTimer());
  }
  expect(waits).toEqual([1, 2, 4, 8, 16, 32, 60, 60]);

  await bench.reconcile();
  expect(bench.clock.untilNextTimer()).toBe(Number.POSITIVE_INFINITY);
});

test('a job waits for its time, and follows that time when it moves', async () => {
  const handler = vi.fn(async () => {});
  const bench = benchOf(handler);
  await bench.reconcile({ ...JOB, at: EVENING + 100 });
  await bench.reconcile({ ...JOB, at: EVENING + 500 });
  await bench.wait(499);
  expect(handler).not.toHaveBeenCalled();
  await bench.wait(1);
  expect(handler).toHaveBeenCalledOnce();
});

test('a running job hears of a change to its records, and of nothing else', async () => {
  const listener = vi.fn();
  const bench: Bench = benchOf((_job, { onChange, signal }) => {
    onChange(listener);
    return sleep(bench.clock, SECOND, signal);
  });
  const renamed = { ...JOB, team: { ...TEAM, name: 'new' } };
  for (const job of [JOB, { ...JOB }, renamed]) await bench.reconcile(job);
  expect(listener.mock.calls).toEqual([[renamed]]);
});

test("a handler that throws is reported with its job's failure event", async () => {
  const submit = vi.fn(async () => OK);
  await benchOf(() => Promise.reject(new Error('boom')), submit).reconcile(JOB);
  expect(submit.mock.calls).toMatchObject([[{ type: 'team-closed', team: TEAM.id }]]);
});

test("a job's event waits out a full disk, and is then stored once", async () => {
  const submit = vi.fn(async () => OK).mockRejectedValueOnce(new UserError({ code: 'not-stored', detail: 'full' }));
  const onReceipt = vi.fn();
  const bench = benchOf((_job, context) => context.submit({ type: 'tick' }).then(onReceipt), submit);
  await bench.reconcile(JOB);
  expect(onReceipt).not.toHaveBeenCalled();
  await bench.wait(SECOND);
  expect(onReceipt.mock.calls).toEqual([[OK]]);
});
