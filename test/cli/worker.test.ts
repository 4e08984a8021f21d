import { expect } from 'vitest';
import { test } from '../rig/setup.ts';

const TEAMLEAD_QUEUE_URL = 'redis://:long-password@127.0.0.1:1';

test('a worker, or a bot with no slots, says which setting is wrong and shows no password', async ({ setUp }) => {
  const { cli } = await setUp({ start: false });
  for (const [args, env, cause] of [
    [['worker'], {}, 'A worker needs TEAMLEAD_QUEUE_URL'],
    [['worker'], { TEAMLEAD_QUEUE_URL: 'redis://127.0.0.1:1' }, 'with a password'],
    [['worker'], { TEAMLEAD_QUEUE_URL: 'http://:long-password@127.0.0.1:1' }, 'a redis or rediss URL'],
    [['worker'], { TEAMLEAD_QUEUE_URL, TEAMLEAD_MAX_RUNNING: '0' }, 'nothing to do'],
    [['worker', '--name', '../gpu'], { TEAMLEAD_QUEUE_URL }, 'name cannot be used'],
    [['start'], { TEAMLEAD_MAX_RUNNING: '0' }, '0 for a bot that has TEAMLEAD_QUEUE_URL'],
  ] as const) {
    const { exitCode, all } = await cli([...args], { env });
    expect([exitCode, all]).toEqual([2, expect.stringContaining(cause)]);
    expect(all).not.toContain('long-password');
  }
});

test("a worker's unit has a name of its own", async ({ setUp }) => {
  const { cli } = await setUp({ start: false, env: { TEAMLEAD_QUEUE_URL } });
  const { stdout, stderr, all } = await cli(['service', '--name', 'gpu']);
  expect(stdout).toMatch(/worker.*--name.*gpu/s);
  expect(stderr).toMatch(/service --name gpu > \S+teamlead-worker/);
  expect(all).not.toContain('long-password');
});
