import { EventEmitter, on, once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

/** Joins a Unix socket, which reaches into another network namespace, to a loopback port of this one. */
export async function startRelay(path: string, port: number) {
  const sockets = new Set<Socket>();
  const traffic = new EventEmitter();
  let isCut = false;

  function forward(from: Socket, to: Socket) {
    sockets.add(from);
    from.on('data', (data) => {
      if (!isCut) to.write(data);
      traffic.emit('data', data);
    });
    from.on('error', () => {});
    from.on('close', () => {
      sockets.delete(from);
      to.end();
    });
  }
  const dropAll = () => {
    for (const socket of sockets) socket.destroy();
  };

  const server = createServer((inner) => {
    const outer = connect({ port, host: '127.0.0.1', noDelay: true });
    forward(inner, outer);
    forward(outer, inner);
  });
  await once(server.listen(path), 'listening');

  return {
    /** As a real split does, this loses all that is sent and tells neither side. */
    cut() {
      isCut = true;
    },
    heal() {
      if (isCut) dropAll();
      isCut = false;
    },
    /** Resolves when something that matches is next sent, in either direction, whether or not they arrive. */
    async sees(isIt: (sent: string) => boolean) {
      for await (const [data] of on(traffic, 'data')) if (isIt(String(data))) return;
    },
    close() {
      dropAll();
      server.close();
    },
  };
}
