import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';

const LOGIN = 'owner:p@ss word-1';

/** A real HTTP proxy that asks for a password and leads only to ports on this machine. It ends with the test. */
export async function startProxy() {
  let traffic = '';
  const isLoggedIn = (header?: string) => header === `Basic ${btoa(LOGIN)}`;
  const record = (bytes: Buffer | string) => {
    traffic += bytes.toString('latin1');
  };
  const server = createServer((request, response) => {
    if (!isLoggedIn(request.headers['proxy-authorization'])) return response.writeHead(407).end();
    const { port, pathname, search } = new URL(request.url ?? '');
    const { method, headers } = request;
    record(`${method} ${pathname}\n`);
    const onward = httpRequest({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (answer) => {
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => {});
    });
    pipeline(request, onward, () => {});
  });
  server.on('connect', (request, client) => {
    if (!isLoggedIn(request.headers['proxy-authorization'])) return client.end('HTTP/1.1 407 Log in\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    const onward = connect(Number(request.url?.split(':').at(-1)), '127.0.0.1');
    pipeline(client, onward, client, () => {});
    client.on('data', record);
  });
  // A plain `ws:` address is not tunnelled: its upgrade is sent to the proxy like any other request.
  server.on('upgrade', ({ url = '', headers }, client) => {
    if (!isLoggedIn(headers['proxy-authorization'])) return client.end('HTTP/1.1 407 Log in\r\n\r\n');
    const { port, pathname, search } = new URL(url);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    const head = `GET ${pathname}${search} HTTP/1.1\r\n${lines.join('')}\r\n`;
    const onward = connect(Number(port), '127.0.0.1');
    record(head);
    onward.write(head);
    pipeline(client, onward, client, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const login = LOGIN.split(':').map(encodeURIComponent).join(':');
  return { url: `http://${login}@127.0.0.1:${(server.address() as AddressInfo).port}`, traffic: () => traffic };
}
