import { createServer } from 'node:http';
import { expect } from 'vitest';
import { confinedTest, linuxTest, listen, open, serve, until } from './open.ts';

/** The owner's proxy, which answers for every host itself. */
async function ownersProxy() {
  const server = createServer((request, response) => response.end(`${request.url} `));
  server.on('connect', (request, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.once('data', () => socket.end(`HTTP/1.1 200 OK\r\n\r\ntunnel:${request.url}`));
  });
  const address = `http://127.0.0.1:${await listen(server)}`;
  return { HTTP_PROXY: address, HTTPS_PROXY: address };
}

confinedTest(
  "reaches allowed hosts through the owner's proxy, and tells each command what it was refused",
  async () => {
    const owner = { ...(await ownersProxy()), PIP_INDEX_URL: 'http://mirror.test/simple' };
    const [mine, theirs] = await Promise.all([open({ owner, hosts: ['old.test'] }), open({ owner, anyHost: true })]);
    expect(await mine.say('curl -fs http://mirror.test; curl -fsp http://old.test')).toBe(
      'http://mirror.test/ tunnel:old.test:80',
    );

    mine.sandbox.allowHosts(['new.test']);
    const results = await Promise.all([
      mine.run(`${until('test -e asked')}; curl -fs http://old.test http://new.test`),
      mine.run('curl -fs https://other.test; touch asked'),
      theirs.run('curl -fs http://other.test'),
    ]);
    expect(results).toMatchObject([
      { output: 'http://new.test/', blockedHosts: ['old.test'] },
      { output: '', blockedHosts: ['other.test'] },
      { output: 'http://other.test/', blockedHosts: [] },
    ]);
  },
);

confinedTest("the owner's ports are closed until opened, whatever hosts are allowed, but for a mirror", async () => {
  const [mirror, first, later] = await Promise.all([serve(), serve(), serve()]);
  const owner = { npm_config_registry: `http://localhost:${mirror}` };
  const { say, sandbox } = await open({ owner, ports: [first], anyHost: true, hosts: ['localhost'] });
  const get = (port: number) =>
    say(`curl -fs localhost:${port}; curl -fs --noproxy '' 127.0.0.1:${port}; curl -fs --noproxy '' 0.0.0.0:${port}`);
  expect([await get(mirror), await get(first), await get(later)]).toEqual(['servedserved', 'servedserved', '']);
  await Promise.all([sandbox.openPort(later), sandbox.openPort(later), sandbox.openPort(first)]);
  expect(await get(later)).toBe('servedserved');
});

linuxTest("two sandboxes listen on one port, which is also the owner's, under a long data folder", async () => {
  const port = await serve();
  const sandboxes = await Promise.all(['a', 'b'].map((name) => open({ job: name.repeat(150) })));
  const server = `http.createServer((_, r) => r.end(process.cwd())).listen(${port})`;
  for (const { run } of sandboxes) await run(`node -e "${server}"`, { background: true });
  for (const { say, workspace, sandbox } of sandboxes) {
    expect(await say(until(`curl -fs localhost:${port}`))).toBe(workspace);
    await expect(sandbox.openPort(port)).rejects.toMatchObject({ code: 'EADDRINUSE' });
  }
});

confinedTest('a download arrives whole, though its server hangs up before the command has read the end', async () => {
  const sizes = Array.from({ length: 24 }, (_, index) => 200_000 + index * 370_000);
  const port = await serve((request, response) =>
    response.setHeader('connection', 'close').end(Buffer.alloc(Number(request.url?.slice(1)))),
  );
  const { say } = await open({ ports: [port] });
  const download = (size: number) => `curl -sp --noproxy '' http://127.0.0.1:${port}/${size} | (sleep 0.3; wc -c) &`;
  const received = await say(`${sizes.map(download).join(' ')} wait`);
  expect(new Set(received.split('\n').map(Number))).toEqual(new Set(sizes));
});
