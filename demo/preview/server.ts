import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { streamSSE } from 'hono/streaming';
import { getMimeType } from 'hono/utils/mime';
import { build } from 'rolldown';
import type { Demo } from '../demo.ts';
import { CAPTIONS } from './captions.ts';
import { action, type Snapshot } from './protocol.ts';
import { act } from './visitor.ts';

const PAGE = join(import.meta.dirname, '../page');
const PLAIN_TEXT = 'text/plain; charset=utf-8';
const PICTURE = /\.(png|jpe?g|gif|webp)$/;

/**
 * Serves the stand-in's channel as a web page. Whoever reaches it can approve commands on this machine, so it listens
 * on loopback, under a random path, and only to its own host name, which a rebound DNS name cannot claim.
 */
export async function servePreview(demo: Demo) {
  const token = randomBytes(18).toString('base64url');
  const routes = routesOf(demo, await bundlePage(demo));
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;

  const app = new Hono()
    .use(secureHeaders({ contentSecurityPolicy: { defaultSrc: ["'self'"], frameAncestors: ["'none'"] } }))
    .use(async (c, next) => (c.req.header('host') === host ? next() : c.text('Forbidden', 403)))
    .route(`/${token}/`, routes);
  // The other stand-ins in this process rely on the real `Response`.
  server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));

  return {
    url: `http://${host}/${token}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function routesOf(demo: Demo, assets: Map<string, string>) {
  const { discord } = demo.world;
  return new Hono()
    .get('/events', (c) =>
      streamSSE(c, async (stream) => {
        let sent = '';
        while (!stream.aborted) {
          const changed = once(discord.changes, 'change');
          const data = JSON.stringify(snapshotOf(demo));
          if (data !== sent) await stream.writeSSE({ data });
          sent = data;
          await changed;
        }
      }),
    )
    .post('/actions', async (c) => c.json(await act(demo, action.parse(await c.req.json()))))
    .get('/files/:message/:index', (c) => {
      const { message, index } = c.req.param();
      const file = discord.history().find(({ id }) => id === message)?.files[Number(index)];
      if (!file) return c.notFound();
      // A member's HTML or SVG must never run as part of this page.
      const type = (PICTURE.test(file.name) && getMimeType(file.name)) || PLAIN_TEXT;
      return c.body(new Uint8Array(file.data), 200, { 'content-type': type });
    })
    .on('GET', ['/', '/:name'], (c) => {
      const name = c.req.param('name') ?? 'index.html';
      const asset = assets.get(name);
      return asset ? c.body(asset, 200, { 'content-type': getMimeType(name) ?? PLAIN_TEXT }) : c.notFound();
    })
    .onError((error, c) => c.json({ error: error.message }, 400));
}

function snapshotOf({ world: { discord }, names, language }: Demo): Snapshot {
  return {
    channelId: discord.channelId,
    threadIds: discord.threads().map(({ id }) => id),
    names: names(),
    captions: CAPTIONS[language],
    messages: discord.history().map((message) => ({
      ...message,
      files: message.files.map(({ name, data }) => ({ name, bytes: data.length })),
    })),
  };
}

async function bundlePage({ language, lines }: Demo) {
  const { output } = await build({ input: join(PAGE, 'app.tsx'), tsconfig: join(PAGE, 'tsconfig.json'), write: false });
  const read = (name: string) => readFileSync(join(PAGE, name), 'utf8');
  const html = read('index.html')
    .replace('lang="en"', `lang="${lines.locale}"`)
    .replace(CAPTIONS.en.preview, CAPTIONS[language].preview);
  return new Map([
    ['index.html', html],
    ['style.css', read('style.css')],
    ['app.js', output[0].code],
  ]);
}
