import { Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { PacketQueue } from '../../../src/workers/queue.ts';
import { startValkey } from '../../rig/workers/valkey.ts';

test('emptying an inbox also removes a packet that its reader died with', async () => {
  const valkey = await startValkey();
  onTestFinished(valkey.close);
  await using queue = new PacketQueue(valkey.url, pino({ enabled: false }));
  await queue.opened;
  for (const number of [1, 2]) await queue.post('gpu', { number });
  const connection = new Redis(valkey.url, { maxRetriesPerRequest: null });
  const reader = new Worker('gpu', null, { connection, prefix: 'teamlead' });
  expect((await reader.getNextJob('token')).data).toEqual({ number: 1 });
  await reader.close(true);
  connection.disconnect();

  await queue.empty('gpu');
  expect(await valkey.packets()).toEqual([]);
});
