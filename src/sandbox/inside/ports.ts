import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Inputs, Output } from '../protocol.ts';

export async function forward({ port, socket }: Inputs['forward']): Promise<Output<'forward'>> {
  const listen = (host: string): Promise<unknown> => {
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) =>
      joinSockets(client, connect({ path: socket, allowHalfOpen: true })),
    );
    return once(server.listen(port, host), 'listening');
  };
  await listen('127.0.0.1');
  // `localhost` may mean either address, but not every machine has IPv6.
  await listen('::1').catch(() => {});
  return {};
}

/** Passes bytes both ways. Each side may finish writing by itself, and a failure of one ends both. */
export function joinSockets(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from.on('error', () => to.destroy());
    from.on('close', () => from.readableEnded || to.destroy());
    from.pipe(to);
  }
}
