import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { type AddressInfo, connect, createServer, type ListenOptions, type Socket } from 'node:net';
import { RUN_FOLDER } from './bubblewrap.ts';
import type { Connection } from './connection.ts';
import { joinSockets } from './inside/ports.ts';
import { loopbackPortOf } from './package-settings.ts';
import { createProxy, type SandboxProxy } from './proxy.ts';
import type { RegistryRelay } from './registry-relay.ts';
import type { NetworkSpec } from './spec.ts';

/** Below the range that the system hands out, and no well-known program's. */
const PROXY_PORT = 31_280;
/** A member must not be able to use up the bot's file descriptors. */
const MOST_CONNECTIONS = 512;

/** How one confined sandbox reaches hosts and the owner's ports. */
interface Routes {
  proxy: SandboxProxy;
  /** On macOS, where the loopback is shared, the ports that the sandbox must be denied. */
  closedPorts: number[];
  /** Makes the proxy and the opened ports reachable from a sandbox that has just started. */
  attach(connection: Connection): Promise<void>;
  openPort(port: number): Promise<void>;
}

export interface Network extends Routes, AsyncDisposable {
  env: Record<string, string>;
}

interface RouteDeps {
  network: NetworkSpec;
  approvedHosts(): string[];
  relay: RegistryRelay | undefined;
  openPorts: Set<number>;
  /** Holds the servers until the sandbox ends. */
  servers: DisposableStack;
}

export async function openNetwork(
  network: NetworkSpec,
  approvedHosts: () => string[],
  ports: number[],
  folder: string,
): Promise<Network> {
  await using stack = new AsyncDisposableStack();
  const relay =
    network.logins.length > 0
      ? stack.use(await (await import('./registry-relay.ts')).createRegistryRelay(network, folder))
      : undefined;
  // A socket's path has about 100 bytes, so the folder is named by its descriptor.
  const { fd } = stack.use(await open(folder));
  const mirrors = network.packageHosts.flatMap((host) => loopbackPortOf(host) ?? []);
  const servers = stack.use(new DisposableStack());
  const deps = { network, approvedHosts, relay, openPorts: new Set([...ports, ...mirrors]), servers };
  const routes = process.platform === 'darwin' ? await sharedLoopback(deps) : ownLoopback(deps, `/proc/self/fd/${fd}`);

  const resources = stack.move();
  return { ...routes, env: relay?.env ?? {}, [Symbol.asyncDispose]: () => resources.disposeAsync() };
}

/** On macOS, commands use the owner's loopback, less the ports that the profile denies. */
async function sharedLoopback(deps: RouteDeps): Promise<Routes> {
  const { ownersPorts } = await import('./seatbelt.ts');
  const closedPorts = (await ownersPorts()).filter((port) => !deps.openPorts.has(port));
  const { port } = await listen(deps.servers, { host: '127.0.0.1', port: 0 }, (socket) => proxy.accept(socket));
  const proxy = createProxy({
    ...deps,
    port,
    // A login can only be added to what passes the proxy.
    proxiesLoopback: deps.network.logins.some(({ url }) => loopbackPortOf(new URL(url).host) !== undefined),
    isOpen: (wanted) => !closedPorts.includes(wanted),
  });
  return { proxy, closedPorts, attach: async () => {}, openPort: async () => {} };
}

/** On Linux, the supervisor listens on the sandbox's own loopback, and passes connections to sockets in `folder`. */
function ownLoopback(deps: RouteDeps, folder: string): Routes {
  const { relay, openPorts, servers } = deps;
  const proxy = createProxy({
    ...deps,
    port: PROXY_PORT,
    proxiesLoopback: false,
    isOpen: (port) => openPorts.has(port),
  });
  const attached = Promise.withResolvers<Connection>();
  const listening = new Map<number, Promise<unknown>>();
  const forwards = new Map<number, Promise<void>>();

  async function forward(port: number, accept: (socket: Socket) => void): Promise<void> {
    await listening.getOrInsertComputed(port, () => listen(servers, { path: `${folder}/${port}` }, accept));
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
      openPorts.add(port);
    });
  }

  async function attach(connection: Connection): Promise<void> {
    attached.resolve(connection);
    await Promise.all([forward(PROXY_PORT, proxy.accept), ...[...openPorts].map(openPort)]);
  }
  return { proxy, closedPorts: [], attach, openPort };
}

async function listen(
  servers: DisposableStack,
  where: ListenOptions,
  accept: (socket: Socket) => void,
): Promise<AddressInfo> {
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    sockets.add(socket);
    accept(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
  });
  server.maxConnections = MOST_CONNECTIONS;
  servers.defer(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(where), 'listening');
  return server.address() as AddressInfo;
}
