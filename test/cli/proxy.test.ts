import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../rig/setup.ts';
import { done, stage } from '../scenarios/stage.ts';
import { startProxy } from './local-proxy.ts';

test('REST, the gateway, downloads and members all go through the proxy in .env', async ({ setUp }) => {
  const proxy = await startProxy();
  const world = await setUp({ start: false });
  appendFileSync(join(world.paths.run, '.env'), `HTTPS_PROXY=${proxy.url}\n`);
  await world.bot.start();
  const team = await stage(world);
  await team.assign('Read the notes', [done], { file: { name: 'notes.txt', data: 'Hello' } });
  await team.outcome(1);

  expect(proxy.traffic()).toContain('GET /api/v10/gateway/bot');
  expect(proxy.traffic()).toMatch(/upgrade: websocket/i);
  expect(proxy.traffic()).toMatch(/GET \S+notes\.txt/);
  expect(proxy.traffic().match(/POST \/v1\/messages/g)).toHaveLength(world.model.requests.length);
});

test('a host in NO_PROXY is reached directly', async ({ setUp }) => {
  const proxy = await startProxy();
  await setUp({ env: { https_proxy: proxy.url, no_proxy: 'localhost， 127.0.0.1' } });
  expect(proxy.traffic()).toBe('');
});
