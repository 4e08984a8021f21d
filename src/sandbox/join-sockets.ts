import type { Duplex } from 'node:stream';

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
