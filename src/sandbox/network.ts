import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { type AddressInfo, connect, createServer, type ListenOptions, type Socket } from 'node:net';
import { RUN_FOLDER } from './bubblewrap.ts';
import type { Connection } from './connection.ts';
import { joinSockets } from './join-sockets.ts';
import { loopbackPortOf } from './package-hosts.ts';
import { createProxy, type HostPolicy, type SandboxProxy } from './proxy.ts';
import type { RegistryRelay } from './registry-relay.ts';
import type { SandboxSpec } from './spec.ts';

/** Below the range that the system hands out, and no well-known program's. */
const PROXY_PORT = 31_280;

/** The ways out of one confined sandbox. */
export interface Network extends AsyncDisposable {
  proxy: SandboxProxy;
  env: Record<string, string>;
  /** On macOS, where the loopback is shared, the ports that the sandbox must be denied. */
  closedPorts: number[];
  /** Makes the proxy and the opened ports reachable from a sandbox that has just started. */
  attach(connection: Connection): Promise<void>;
  openPort(port: number): Promise<void>;
}

export async function openNetwork(
  spec: SandboxSpec,
  policy: HostPolicy,
  ports: number[],
  folder: string,
): Promise<Network> {
  const { logins, packageHosts } = spec.network;
  await using stack = new AsyncDisposableStack();
  const relay: RegistryRelay | undefined =
    logins.length > 0
      ? stack.use(await (await import('./registry-relay.ts')).createRegistryRelay(spec.network, folder))
      : undefined;
  const mirrors = packageHosts.flatMap((host) => loopbackPortOf(host) ?? []);
  const opened = new Set([...ports, ...mirrors]);

  async function listen(where: ListenOptions, accept: (socket: Socket) => void): Promise<AddressInfo> {
    const sockets = new Set<Socket>();
    const server = createServer({ allowHalfOpen: true }, (socket) => {
      sockets.add(socket);
      accept(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    });
    // A member must not be able to use up the bot's file descriptors.
    server.maxConnections = 512;
    await once(server.listen(where), 'listening');
    cleanups.push(() => {
      server.close();
      for (const socket of sockets) socket.destroy();
    });
    return server.address() as AddressInfo;
  }
  const cleanups: (() => void)[] = [];
  // A socket's path has about 100 bytes, so the folder is named by its descriptor.
  const { fd } = stack.use(await open(folder));
  stack.defer(() => {
    for (const cleanup of cleanups) cleanup();
  });

  if (process.platform === 'darwin') {
    const closedPorts = (await (await import('./seatbelt.ts')).ownersPorts()).filter((port) => !opened.has(port));
    const { port } = await listen({ host: '127.0.0.1', port: 0 }, (socket) => proxy.accept(socket));
    // A login can only be added to what passes the proxy.
    const proxiesLoopback = logins.some(({ url }) => loopbackPortOf(new URL(url).host) !== undefined);
    const isOpen = (wanted: number): boolean => !closedPorts.includes(wanted);
    const proxy = createProxy({ spec, policy, relay, port, proxiesLoopback, isOpen });
    return finish({ proxy, closedPorts, attach: async () => {}, openPort: async () => {} });
  }

  const proxiesLoopback = false;
  const proxy = createProxy({
    spec,
    policy,
    relay,
    port: PROXY_PORT,
    proxiesLoopback,
    isOpen: (port) => opened.has(port),
  });
  const attached = Promise.withResolvers<Connection>();
  const listening = new Map<number, Promise<unknown>>();
  const forwards = new Map<number, Promise<void>>();

  async function forward(port: number, accept: (socket: Socket) => void): Promise<void> {
    await listening.getOrInsertComputed(port, () => listen({ path: `/proc/self/fd/${fd}/${port}` }, accept));
    await (await attached.promise).call('forward', { port, socket: `${RUN_FOLDER}/${port}` });
  }

  function toOwner(port: number, socket: Socket): void {
    if (!relay?.acceptOnLoopback(port, socket)) {
      joinSockets(socket, connect({ host: 'localhost', port, allowHalfOpen: true, noDelay: true }));
    }
  }

  function openPort(port: number): Promise<void> {
    return forwards.getOrInsertComputed(port, async () => {
      await forward(port, (socket) => toOwner(port, socket)).catch((error) => {
        forwards.delete(port);
        throw error;
      });
      opened.add(port);
    });
  }

  return finish({
    proxy,
    closedPorts: [],
    async attach(connection) {
      attached.resolve(connection);
      await Promise.all([forward(PROXY_PORT, proxy.accept), ...[...opened].map(openPort)]);
    },
    openPort,
  });

  function finish(network: Omit<Network, 'env' | typeof Symbol.asyncDispose>): Network {
    const resources = stack.move();
    return { ...network, env: relay?.env ?? {}, [Symbol.asyncDispose]: () => resources.disposeAsync() };
  }
}
