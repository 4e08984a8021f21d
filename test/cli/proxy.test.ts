import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaNode } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { serve } from '../rig/serve.ts';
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

test('each form in NO_PROXY means the same for REST, downloads and the gateway', async () => {
  const hosts = ['localhost', 'x.localhost'];
  const reachedDirectly = {
    '': [],
    localhost: hosts,
    '.localhost': hosts,
    'x.localhost': ['x.localhost'],
    '*.localhost': ['x.localhost'],
    '*': hosts,
  };
  const { server, url, close } = await serve(async () => new Response());
  onTestFinished(close);
  new WebSocketServer({ server });
  const proxy = await startProxy();
  const values = Object.keys(reachedDirectly);
  const input = JSON.stringify({ HTTPS_PROXY: proxy.url, values, hosts, port: new URL(url).port });
  await execaNode(join(import.meta.dirname, 'proxy-clients.mjs'), [input], { extendEnv: false, nodeOptions: [] });

  for (const client of ['rest', 'download', 'gateway']) {
    const direct = values.map((value, index) => [
      value,
      hosts.filter((host) => !proxy.traffic().includes(`/${index}/${client}/${host}/`)),
    ]);
    expect(Object.fromEntries(direct), client).toEqual(reachedDirectly);
  }
});
