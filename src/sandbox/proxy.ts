import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { GatewayRules } from './gateway.ts';
import type { RegistryRelay } from './registry-relay.ts';

const MOST_BLOCKED_HOSTS = 20;
const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'GRPC_PROXY'];
const ASK_FOR_LOGIN =
  'HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm="sandbox"\r\nContent-Length: 0\r\nConnection: close\r\n\r\n';

export interface SandboxProxy {
  accept(socket: Socket): void;
  /** Variables that send one command through the proxy, under a user name of its own. */
  variablesFor(command: number): Record<string, string>;
  /** The hosts that were refused to a command. Call it once, at its end. */
  takeBlocked(command: number): string[];
}

interface ProxyOptions extends GatewayRules {
  relay: RegistryRelay | undefined;
  /** Where commands find the proxy on their loopback. */
  port: number;
  proxiesLoopback: boolean;
}

/** One sandbox's HTTP proxy. It learns which command is asking, and hands the request to the relay or the gateway. */
export function createProxy(options: ProxyOptions): SandboxProxy {
  const { relay, port, proxiesLoopback } = options;
  // On macOS any program of the machine can reach the proxy.
  const password = randomBytes(16).toString('hex');
  const blocked = new Map<number, Set<string>>();
  const askers = new WeakMap<Duplex, number>();

  function onBlocked(socket: Duplex, host: string): void {
    const hosts = blocked.get(askers.get(socket) ?? 0);
    if (hosts && hosts.size < MOST_BLOCKED_HOSTS) hosts.add(host);
  }

  // It is slow to load, and most sandboxes never use the network.
  let gateway: Promise<Server> | undefined;
  const loadGateway = (): Promise<Server> =>
    (gateway ??= import('./gateway.ts').then(({ createGateway }) => createGateway(options, onBlocked)));

  function admit({ headers, socket }: IncomingMessage): boolean {
    const [user, given] = Buffer.from(headers['proxy-authorization']?.slice('Basic '.length) ?? '', 'base64')
      .toString()
      .split(':');
    if (given === password) askers.set(socket, Number(user));
    else socket.end(ASK_FOR_LOGIN);
    return given === password;
  }

  const server = createServer({ requestTimeout: 0 })
    .on('request', async (request: IncomingMessage, response: ServerResponse) => {
      if (!admit(request) || relay?.acceptRequest(request, response)) return;
      (await loadGateway()).emit('request', request, response);
    })
    .on('connect', async (request: IncomingMessage, socket: Duplex, head: Buffer) => {
      if (!admit(request) || relay?.acceptTunnel(request.url ?? '', socket, head)) return;
      (await loadGateway()).emit('connect', request, socket, head);
    });

  return {
    accept: (socket) => void server.emit('connection', socket),
    variablesFor(command) {
      blocked.set(command, new Set());
      const variables = [
        ...PROXY_VARIABLES.map((name) => [name, `http://${command}:${password}@127.0.0.1:${port}`] as const),
        ['NO_PROXY', proxiesLoopback ? '' : 'localhost,127.0.0.1,::1,0.0.0.0,.localhost'] as const,
      ];
      return Object.fromEntries(
        variables.flatMap(([name, value]) => [
          [name, value],
          [name.toLowerCase(), value],
        ]),
      );
    },
    takeBlocked(command) {
      const hosts = [...(blocked.get(command) ?? [])];
      blocked.delete(command);
      return hosts;
    },
  };
}
