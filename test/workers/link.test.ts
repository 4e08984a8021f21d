import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { UserError } from '../../src/core/errors.ts';
import type { Event } from '../../src/core/events.ts';
import type { EngineClient } from '../../src/core/ports.ts';
import type { Job } from '../../src/core/subjects.ts';
import { Link } from '../../src/workers/bot/link.ts';
import type { BotMessage, WorkerPacket } from '../../src/workers/protocol.ts';

const job = {
  kind: 'run',
  id: 'web-1:3',
  team: { id: 'web', name: 'Web' },
  task: { id: 'web-1', attempt: 3 },
  run: { member: 'ann' },
} as Job;
const signed = { task: 'web-1', attempt: 3 };
const spent = { type: 'spent', team: 'web', task: 'web-1', usd: 1 };
const STORED: Record<string, object> = { 'web-2': { team: 'web' }, 'web-3': { team: 'web', machine: 'gpu' } };

/** A link that has been given `job`, with the test as its worker. */
async function setUp() {
  const applied: Event[] = [];
  const lines: string[] = [];
  const orders = new EventEmitter();
  async function submit(event: Event) {
    if (event.type === 'sent') throw new UserError({ code: 'empty-text' });
    applied.push(event);
    return { kind: 'ok' } as const;
  }
  const link = new Link(
    {
      engine: { submit, find: async (_, id) => STORED[id] } as EngineClient,
      logs: { write: (...line) => lines.push(line.join(' ')) },
      transfer: { admit: async (_, event) => event, answer: async (_, { data }) => ({ data }) },
      parcels: '',
      clock: { now: Date.now, after: () => () => {} },
      logger: pino({ enabled: false }),
    },
    { name: 'gpu', version: '', folder: '', boot: '' },
    async ({ messages }) => {
      for (const message of messages) orders.emit(message.type, message);
    },
  );
  const done = link.run({ submit, signal: new AbortController().signal, current: () => job, onChange() {} });
  const [{ run }] = await once(orders, 'start');
  let count = 0;
  const say = (message: object) =>
    link.receive({ frame: { sentAt: 1, heard: 0, received: 0, first: count++, messages: [message] } } as WorkerPacket);
  async function call(request: object): Promise<BotMessage> {
    say({ type: 'call', id: count, request });
    return (await once(orders, 'reply'))[0];
  }
  return { link, run, done, say, call, applied, lines };
}

const checked = (extra: object) => {
  const changes = { start: 'a', commit: 'b', files: 1, added: 1, removed: 0, hasRemote: false };
  return { type: 'checked', ...signed, result: { changes, flags: [], leftovers: [], ...extra } };
};

test.for([
  ["a user's event", { type: 'cancel', task: 'web-1', by: { id: '1', name: 'owner' } }],
  ["a user's name on its own event", { type: 'stepped', step: '', ...signed, by: { id: '1', name: 'owner' } }],
  ['another task', { type: 'stepped', step: '', ...signed, task: 'web-2' }],
  ['another attempt', { type: 'stepped', step: '', ...signed, attempt: 4 }],
  ['an action that it was not given', { type: 'execution-starting', task: 'web-1', execution: 'd1' }],
  ['news of a machine', { type: 'machine-silent', name: 'mac', lastHeard: 0 }],
  ['a malformed event', { type: 'stepped', step: 1, ...signed }],
] as const)("a worker's job cannot submit %s", async ([, event]) => {
  const { run, call, applied } = await setUp();
  expect(await call({ kind: 'submit', run, event })).toHaveProperty('error');
  expect(await call({ kind: 'record', task: 'web-1', event })).toHaveProperty('error');
  expect(applied).toEqual([]);
});

test("spend counts only for a task that is the worker's, by its job or by the store", async () => {
  const { call, applied } = await setUp();
  for (const change of [{ usd: -1 }, { team: 'api' }, { plan: 'p1' }, { task: 'web-2' }, {}, { task: 'web-3' }]) {
    const event = { ...spent, ...change };
    await call({ kind: 'record', task: event.task, event });
  }
  expect(applied).toEqual([spent, { ...spent, task: 'web-3' }]);
});

test("a result cannot carry the user's acceptance, and a log or a board is only the job's own", async () => {
  const { run, say, call, applied, lines } = await setUp();
  await call({ kind: 'submit', run, event: checked({ isAccepted: true }) });
  expect(applied).toEqual([checked({})]);
  for (const member of ['ann', 'bob']) say({ type: 'log', team: 'Web', member, text: 'hello' });
  expect(lines).toEqual(['Web ann hello']);
  expect(await call({ kind: 'board', team: 'api' })).toHaveProperty('error');
  expect(await call({ kind: 'get', run, file: randomUUID(), offset: 0 })).toHaveProperty('error');
});

test('a refusal goes back as facts, and a failure comes with its cause', async () => {
  const { run, done, say, call } = await setUp();
  const event = { type: 'sent', to: 'bob', text: '', ...signed };
  expect(await call({ kind: 'submit', run, event })).toMatchObject({ problem: { code: 'empty-text' } });
  say({ type: 'ended', run, failure: 'No space left on device' });
  await expect(done).rejects.toThrow('No space left on device');
});

test('a job that was given up holds nothing up, and can change nothing but the spend', async () => {
  const { link, run, done, call, applied } = await setUp();
  link.abandonRuns();
  await done;
  expect(await call({ kind: 'submit', run, event: checked({}) })).toMatchObject({ value: { kind: 'ignored' } });
  expect(await call({ kind: 'ask', run, data: 'save' })).toHaveProperty('error');
  await call({ kind: 'record', task: 'web-1', event: spent });
  expect(applied).toEqual([spent]);
});
