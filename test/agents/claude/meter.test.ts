import { expect, test } from 'vitest';
import type { SpendEvent } from '../../../src/agents/claude/events.ts';
import { createMeter } from '../../../src/agents/claude/meter.ts';

/** A meter whose readings are these, in order. Any further one fails. */
function meterOf(readings: (number | Promise<number> | 'fails')[], isResumed = false, hasCrashed = false) {
  const events: SpendEvent[] = [];
  async function readTotal() {
    const reading = readings.shift() ?? 'fails';
    if (reading === 'fails') throw new Error('no such request');
    return reading;
  }
  return {
    events,
    ...createMeter({ readTotal, isResumed, hasCrashed: () => hasCrashed, onEvent: (event) => events.push(event) }),
  };
}

const spent = (usd: number) => ({ type: 'spent', usd });
const UNKNOWN = { type: 'spend-unknown', detail: 'no such request' };

test.for([
  { name: 'each response is counted once', readings: [1, 3], events: [spent(1), spent(2)] },
  { name: 'a later reading covers one that failed', readings: ['fails', 3], events: [spent(3)] },
  { name: 'a last reading that failed is taken again', readings: [1, 'fails', 3], events: [spent(1), spent(2)] },
  { name: 'a cost that cannot be had is reported once', readings: [1], events: [spent(1), UNKNOWN] },
] as const)('$name', async ({ readings, events }) => {
  const meter = meterOf([...readings]);
  meter.responded();
  meter.responded();
  await meter.close();
  expect(meter.events).toEqual(events);
});

test('readings that keep failing are reported in mid-turn', async () => {
  const meter = meterOf([]);
  for (const _ of [1, 2, 3]) meter.responded();
  await expect.poll(() => meter.events).toEqual([UNKNOWN]);
});

test("the turn's result is enough when no reading works", async () => {
  const meter = meterOf([]);
  meter.responded();
  meter.turnEnded(2);
  await meter.close();
  expect(meter.events).toEqual([spent(2)]);
});

test('closing waits for a slow reading, and a resumed conversation is not charged again', async () => {
  const slow = Promise.withResolvers<number>();
  const meter = meterOf([5, slow.promise], true);
  meter.responded();
  setImmediate(slow.resolve, 7);
  await meter.close();
  expect(meter.events).toEqual([spent(2)]);
});

test('a crash before the last reading does not pause the team', async () => {
  const meter = meterOf([1], false, true);
  meter.responded();
  meter.responded();
  await meter.close();
  expect(meter.events).toEqual([spent(1)]);
});
