// sandbox-runtime can add a header too, but not behind the owner's proxy, and not for a registry on the loopback.
import http, { type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { TLSSocket } from 'node:tls';
import { attempt, messageOf } from '../system/errors.ts';
import { hostOf, loopbackPortOf } from './package-settings.ts';
import type { RegistryLogin } from './registry-logins.ts';
import type { NetworkSpec } from './spec.ts';

const PACKAGE_FILE = /\.(tgz|whl|tar\.gz|zip)(\.metadata)?$/;
/** Pages that give out the login or a new one, or a repository's source, and paths that climb out of the registry. */
const NOT_A_PACKAGE =
  /\/-\/(npm\/v1\/(tokens|user)|user|v1)(\/|$)|\/api\/(security|npm\/([^/]+\/)?auth(\/|$))|\/archive[/.]|[/\\]\.\.([/\\;]|$)/i;
/** With a login, only these are passed on. Another might turn a reading request into a writing one. */
const PLAIN_HEADER = /^(accept(-encoding)?|user-agent|range|cache-control|if-[a-z-]+|npm-[a-z-]+|pacote-[a-z-]+)$/;
const HOP_HEADER = /^(connection|keep-alive|proxy-.*|upgrade|host)$/;

/**
 * Stands between commands and the registries that need a login, and adds it to their reading requests. Commands use a
 * registry's real address, so lock files hold that. Each method says whether it took what it was offered.
 */
export interface RegistryRelay extends Disposable {
  /** Variables that make commands trust the relay. */
  env: Record<string, string>;
  acceptRequest(request: IncomingMessage, response: ServerResponse): boolean;
  acceptTunnel(authority: string, socket: Duplex, head: Buffer): boolean;
  acceptOnLoopback(port: number, socket: Duplex): boolean;
}

export async function createRegistryRelay(network: NetworkSpec, folder: string): Promise<RegistryRelay> {
  const { logins, upstream } = network;
  const registries = logins.map(({ url }) => new URL(url));
  const trust = registries.some(({ protocol }) => protocol === 'https:')
    ? await (await import('./certificates.ts')).createTrust(network.certificateFiles, folder)
    : undefined;
  const proxyEnv = {
    HTTP_PROXY: upstream.http,
    HTTPS_PROXY: upstream.https,
    NO_PROXY: `${upstream.noProxy},localhost,127.0.0.1,[::1]`,
  };
  const agents = {
    plain: new http.Agent({ keepAlive: true, proxyEnv }),
    secure: new https.Agent({ keepAlive: true, proxyEnv, ca: trust?.authorities }),
  };

  /** A redirect goes back to the command, so the login cannot follow it. */
  async function forward(url: URL, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const login = loginFor(logins, request.method, url);
    const headers = login
      ? { ...headersWhere(request.headers, (name) => PLAIN_HEADER.test(name)), authorization: login.authorization }
      : headersWhere(request.headers, (name) => !HOP_HEADER.test(name));
    const [client, agent] = url.protocol === 'https:' ? [https, agents.secure] : [http, agents.plain];
    const outgoing = client.request(url, { method: request.method, headers, agent });
    response.on('close', () => response.writableFinished || outgoing.destroy());
    if (login) outgoing.end();
    else request.pipe(outgoing);

    const answer = await new Promise<IncomingMessage>((resolve, reject) =>
      outgoing.on('response', resolve).on('error', reject),
    );
    // A session's cookie is as good as the login.
    const isKept = (name: string): boolean =>
      !HOP_HEADER.test(name) && !(login && /^(set-cookie|authorization)$/.test(name));
    await pipeline(answer, response.writeHead(answer.statusCode ?? 502, headersWhere(answer.headers, isKept)));
  }

  function serve(url: URL | null, request: IncomingMessage, response: ServerResponse): boolean {
    if (!url || !registries.some(({ origin }) => origin === url.origin)) return false;
    forward(url, request, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(502).end(`${url.host}: ${messageOf(error)}\n`);
    });
    return true;
  }

  function accept({ origin, protocol, hostname }: URL, socket: Duplex): void {
    const server = http.createServer({ requestTimeout: 0 }, (request, response) => {
      if (!serve(URL.parse(origin + request.url), request, response)) response.writeHead(400).end();
    });
    const secureContext = protocol === 'https:' ? trust?.contextFor(hostname) : undefined;
    server.emit('connection', secureContext ? new TLSSocket(socket, { isServer: true, secureContext }) : socket);
  }

  return {
    env: trust?.env ?? {},
    acceptRequest: (request, response) => serve(URL.parse(request.url ?? ''), request, response),
    acceptTunnel(authority, socket, head) {
      const registry = registries.find(
        ({ origin, protocol }) => URL.parse(`${protocol}//${authority}`)?.origin === origin,
      );
      if (!registry) return false;
      socket.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      socket.unshift(head);
      accept(registry, socket);
      return true;
    },
    acceptOnLoopback(port, socket) {
      const registry = registries.find((url) => loopbackPortOf(hostOf(url)) === port);
      if (registry) accept(registry, socket);
      return registry !== undefined;
    },
    [Symbol.dispose]() {
      for (const agent of Object.values(agents)) agent.destroy();
    },
  };
}

/** Like npm and pip, it also counts the package files that a registry keeps elsewhere on its host. */
function loginFor(logins: RegistryLogin[], method: string | undefined, url: URL): RegistryLogin | undefined {
  const path = attempt(() => decodeURIComponent(url.pathname).replace(/\/+/g, '/'));
  const isReading = (method === 'GET' || method === 'HEAD') && !url.searchParams.has('_method');
  if (!isReading || path === undefined || NOT_A_PACKAGE.test(path)) return undefined;
  const onHost = logins
    .filter((login) => login.url.startsWith(`${url.origin}/`))
    .sort((a, b) => b.url.length - a.url.length);
  const address = url.origin + url.pathname;
  return onHost.find((login) => address.startsWith(login.url)) ?? (PACKAGE_FILE.test(path) ? onHost[0] : undefined);
}

function headersWhere(headers: IncomingHttpHeaders, isKept: (name: string) => boolean): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => isKept(name)));
}
