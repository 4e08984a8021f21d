import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import type { Machine } from '../../src/sandbox/environment.ts';
import { joinSockets } from '../../src/sandbox/inside/ports.ts';
import { registryLogins } from '../../src/sandbox/registry-logins.ts';
import { writeFiles } from '../rig/project.ts';
import { confinedTest, listen, open, serve } from './open.ts';
import { scratchPaths } from './scratch.ts';

const secretsOf = ({ paths, env }: Machine) => registryLogins(paths.home, env).flatMap(({ secrets }) => secrets);

const SECRET = 'made-up-secret';
const base64 = (text: string) => Buffer.from(text).toString('base64');
const BASIC = `Basic ${base64(`me:${SECRET}`)}`;

/** It answers only with the login, and records every request. */
function registry(login: string, pages: (origin: string) => Record<string, string | Buffer>, protocol = 'http') {
  const requests: string[] = [];
  const listener: RequestListener = ({ method, url = '', headers }, response) => {
    const page = pages(`${protocol}://${headers.host}`)[decodeURIComponent(url)];
    requests.push(`${method} ${url} ${headers.authorization === login ? 'with' : 'without'} login`);
    if (headers.authorization !== login) response.writeHead(401).end();
    else if (String(page).startsWith('http')) response.writeHead(302, { location: String(page) }).end();
    else response.writeHead(page ? 200 : 404, { 'content-type': 'text/html', 'set-cookie': SECRET }).end(page);
  };
  return { requests, listener };
}

confinedTest("npm installs a scope from a private registry behind the owner's proxy, and cannot publish", async () => {
  const paths = scratchPaths();
  const inHome = (program: string, args: string) => execaSync(program, args.split(' '), { cwd: paths.home });
  writeFiles(paths.home, {
    'package/package.json': '{"name":"@acme/lib","version":"1.0.0"}',
    '.npmrc': `@acme:registry=https://npm.test/repo/\n//npm.test/repo/:_authToken=\${NPM_TOKEN}\ncafile=${paths.home}/ca.pem\n`,
  });
  inHome('tar', 'czf lib.tgz package');
  inHome(
    'openssl',
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out ca.pem -subj /CN=npm.test -addext subjectAltName=DNS:npm.test',
  );
  const [tarball, key, cert] = ['lib.tgz', 'key.pem', 'ca.pem'].map((name) => readFileSync(join(paths.home, name)));
  const { requests, listener } = registry(
    `Bearer ${SECRET}`,
    (origin) => ({
      '/repo/@acme/lib': JSON.stringify({
        name: '@acme/lib',
        versions: { '1.0.0': { name: '@acme/lib', version: '1.0.0', dist: { tarball: `${origin}/files/lib.tgz` } } },
      }),
      '/files/lib.tgz': tarball ?? '',
    }),
    'https',
  );
  const port = await serve(listener, { key, cert });
  const proxy = createServer().on('connect', (request, socket) => {
    if (request.url !== 'npm.test:443') return socket.destroy();
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    joinSockets(socket, connect(port, '127.0.0.1'));
  });
  const owner = { NPM_TOKEN: SECRET, HTTPS_PROXY: `http://127.0.0.1:${await listen(proxy)}` };
  const { run, say, sandbox } = await open({ paths, owner, env: { npm_config_audit: 'false' } });

  await sandbox.write('package.json', '{"name":"@acme/app","version":"1.0.0"}');
  expect(await run('npm install @acme/lib && rm -r ~/.npm node_modules && npm ci')).toMatchObject({ exitCode: 0 });
  expect(await say('grep resolved package-lock.json; ls node_modules/@acme')).toMatch(
    /"https:\/\/npm.test\/files\/lib.tgz"\nlib$/,
  );
  expect(
    await say(`env; curl -si https://npm.test/repo/@acme/lib; grep -rs made-up ~ ${paths.home}/.npmrc /run/teamlead`),
  ).not.toContain(SECRET);

  requests.length = 0;
  await run(
    'cd /tmp; curl -X PUT -d {} https://npm.test/repo/x; curl https://npm.test/{repo/-/npm/v1/tokens,other,repo/..%2fother}',
  );
  expect(requests).toEqual(
    ['PUT /repo/x', 'GET /repo/-/npm/v1/tokens', 'GET /other', 'GET /repo/..%2fother'].map(
      (request) => `${request} without login`,
    ),
  );
});

confinedTest(
  'pip downloads from a private index on the loopback, and the login does not follow a redirect',
  async () => {
    const paths = scratchPaths();
    const wheel = 'lib-1.0-py3-none-any.whl';
    writeFiles(paths.home, {
      'lib-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: lib\nVersion: 1.0\n',
      'lib-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      'lib-1.0.dist-info/RECORD': '',
    });
    execaSync('/usr/bin/python3', ['-m', 'zipfile', '-c', wheel, 'lib-1.0.dist-info'], { cwd: paths.home });
    const sentToStorage: unknown[] = [];
    const storage = await serve(({ headers }, response) => {
      sentToStorage.push(headers.authorization);
      response.end(readFileSync(join(paths.home, wheel)));
    });
    const { listener } = registry(BASIC, () => ({
      '/simple/lib/': `<!DOCTYPE html><a href="/packages/${wheel}">${wheel}</a>`,
      [`/packages/${wheel}`]: `http://127.0.0.1:${storage}/${wheel}`,
    }));
    writeFiles(paths.home, {
      '.config/pip/pip.conf': `[global]\nindex-url = http://me:${SECRET}@localhost:${await serve(listener)}/simple\n`,
    });

    const { say } = await open({ paths, ports: [storage] });
    const output = await say('/usr/bin/python3 -m pip install --disable-pip-version-check --target site lib; env');
    expect(output).toContain('Successfully installed lib-1.0');
    expect(output).not.toContain(SECRET);
    expect(sentToStorage).toEqual([undefined]);
  },
);

test.each([
  ['_auth', { '.npmrc': `//r.test/a/:_auth=${base64(`me:${SECRET}`)}` }, {}],
  ['_password', { '.npmrc': `//r.test/a/:username=me\n//r.test/a/:_password="${base64(SECRET)}"` }, {}],
  ["the default registry's _auth", { '.npmrc': `registry=https://r.test/a\n_auth=${base64(`me:${SECRET}`)}` }, {}],
  ['PIP_INDEX_URL', {}, { PIP_INDEX_URL: 'https://me:made%2Dup-secret@r.test/a/simple/' }],
  [
    'a list in pip.conf',
    { '.pip/pip.conf': `[global]\nextra-index-url =\n  https://o.test\n  https://me:${SECRET}@r.test/a` },
    {},
  ],
  [
    '.netrc',
    { '.netrc': `machine o.test login x password y\nmachine r.test\n login me\n password ${SECRET}` },
    { UV_INDEX: 'https://r.test/a/simple' },
  ],
])('finds a login in %s', (_, files, env) => {
  const paths = scratchPaths();
  writeFiles(paths.home, files);
  const logins = new Set(registryLogins(paths.home, env).map(({ url, authorization }) => `${url} ${authorization}`));
  expect([...logins]).toEqual([`https://r.test/a/ ${BASIC}`]);
  expect(secretsOf({ paths, env })).toEqual(expect.arrayContaining([SECRET, base64(`me:${SECRET}`)]));
});
