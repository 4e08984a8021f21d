import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Incoming {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body: Buffer;
}

/** Serves on a free loopback port. A handler answers `Response.error()` to drop the connection. */
export async function serve(handle: (request: Incoming) => Promise<Response>) {
  // Closing idle connections would race with their reuse, and show up as faults that no test asked for.
  const server = createServer({ keepAliveTimeout: 0 }, async (request, reply) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return; // The client was killed in mid-request.
    const response = await handle({
      method: request.method ?? 'GET',
      url: new URL(request.url ?? '/', url),
      headers: request.headers as Record<string, string>,
      body,
    });
    if (response.type === 'error') return reply.destroy();
    reply.writeHead(response.status, Object.fromEntries(response.headers));
    reply.end(Buffer.from(await response.arrayBuffer()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  async function close() {
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  }

  return { server, url, close };
}
