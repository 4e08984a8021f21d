// Loaded into a worker that has no network. For each relay in the working folder, it serves that port on its own loopback.
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream';

for (const name of readdirSync('.').filter((entry) => entry.endsWith('.relay'))) {
  const path = resolve(name);
  const server = createServer({ noDelay: true }, (socket) => pipeline(socket, connect(path), socket, () => {}));
  await once(server.unref().listen(Number.parseInt(name, 10), '127.0.0.1'), 'listening');
}
// The worker's own children would try to serve them too.
delete process.env.NODE_OPTIONS;
