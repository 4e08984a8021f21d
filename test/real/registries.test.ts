import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect } from 'vitest';
import { joinSockets } from '../../src/sandbox/inside/ports.ts';
import { writeFiles } from '../rig/project.ts';
import { bash, test } from '../rig/setup.ts';
import { listen, serve } from '../sandbox/open.ts';
import { behindProxy, done, stage } from '../scenarios/stage.ts';

const SECRET = 'made-up-secret';

/** It answers only with the login, and records every request. A page that is an address is a redirect. */
function registry(login: string, pages: Record<string, string | Buffer>) {
  const requests: string[] = [];
  const listener: RequestListener = ({ method, url = '', headers }, response) => {
    const page = pages[decodeURIComponent(url)];
    requests.push(`${method} ${url} ${headers.authorization === login ? 'with' : 'without'} login`);
    if (headers.authorization !== login) response.writeHead(401).end();
    else if (String(page).startsWith('http')) response.writeHead(302, { location: String(page) }).end();
    else response.writeHead(page ? 200 : 404, { 'content-type': 'text/html', 'set-cookie': SECRET }).end(page);
  };
  return { requests, listener };
}

function tarballOf(name: string, folder: string) {
  writeFiles(folder, { 'package/package.json': JSON.stringify({ name, version: '1.0.0' }) });
  execaSync('tar', ['czf', 'package.tgz', 'package'], { cwd: folder });
  return readFileSync(join(folder, 'package.tgz'));
}

function certificateFor(host: string, folder: string) {
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out ca.pem -subj /CN=${host} -addext subjectAltName=DNS:${host}`;
  execaSync('openssl', request.split(' '), { cwd: folder });
  return { key: readFileSync(join(folder, 'key.pem')), cert: readFileSync(join(folder, 'ca.pem')) };
}

test("npm installs a scope from a private registry behind the owner's proxy, and cannot publish", async ({ setUp }) => {
  const world = await setUp({ start: false, env: { NPM_TOKEN: SECRET, NO_PROXY: '127.0.0.1' } });
  const { home, root } = world.paths;
  const version = { name: '@acme/lib', version: '1.0.0', dist: { tarball: 'https://npm.test/files/lib.tgz' } };
  const pages = {
    '/repo/@acme/lib': JSON.stringify({ name: version.name, versions: { '1.0.0': version } }),
    '/files/lib.tgz': tarballOf(version.name, root),
  };
  const { requests, listener } = registry(`Bearer ${SECRET}`, pages);
  const port = await serve(listener, certificateFor('npm.test', home));
  const proxy = createServer().on('connect', (request, socket) => {
    if (request.url !== 'npm.test:443') return socket.destroy();
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    joinSockets(socket, connect(port, '127.0.0.1'));
  });
  world.env.HTTPS_PROXY = `http://127.0.0.1:${await listen(proxy)}`;
  writeFiles(home, {
    '.npmrc': `@acme:registry=https://npm.test/repo/\n//npm.test/repo/:_authToken=\${NPM_TOKEN}\ncafile=${home}/ca.pem\naudit=false\n`,
  });
  await world.bot.start();

  const files = { 'package.json': '{"name":"@acme/app","version":"1.0.0"}', '.gitignore': 'node_modules' };
  const team = await stage(world, { files, check: 'npm ci && test -d node_modules/@acme/lib' });
  await team.assign('Use the library', [
    bash('npm install @acme/lib'),
    bash(`env; curl -si https://npm.test/repo/@acme/lib; grep -rs made-up ~ ${home}/.npmrc /run/teamlead`),
    bash(
      'curl -s -X PUT -d {} https://npm.test/repo/x; curl -s https://npm.test/{repo/-/npm/v1/tokens,other,repo/..%2fother}',
    ),
    bash('npm publish --//npm.test/repo/:_authToken=guess'),
    done,
  ]);

  expect((await team.outcome(1)).content).toContain('check passed');
  expect(team.project.git('show', 'team/web/1:package-lock.json')).toContain(version.dist.tarball);
  expect(team.requestsOf('Use the library').at(-1)?.text).not.toContain(SECRET);
  expect(team.resultsOf('Use the library').at(-1)).toContain('E401');
  const refused = [
    'PUT /repo/x',
    'GET /repo/-/npm/v1/tokens',
    'GET /other',
    'GET /repo/..%2fother',
    'PUT /repo/@acme%2fapp',
  ];
  expect(requests.filter((request) => request.endsWith('without login'))).toEqual(
    refused.map((request) => `${request} without login`),
  );
  expect(world.discord.notifications()).toHaveLength(1);
});

test('pip installs from a private index on the loopback, and the login does not follow a redirect', async ({
  setUp,
}) => {
  const world = await setUp({ start: false });
  const { home, root } = world.paths;
  const wheel = 'lib-1.0-py3-none-any.whl';
  writeFiles(root, {
    'lib-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: lib\nVersion: 1.0\n',
    'lib-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    'lib-1.0.dist-info/RECORD': '',
  });
  execaSync('/usr/bin/python3', ['-m', 'zipfile', '-c', wheel, 'lib-1.0.dist-info'], { cwd: root });
  const sentToStorage: unknown[] = [];
  const storage = await serve(({ headers }, response) => {
    sentToStorage.push(headers.authorization);
    response.end(readFileSync(join(root, wheel)));
  });
  const { listener } = registry(`Basic ${btoa(`me:${SECRET}`)}`, {
    '/simple/lib/': `<!DOCTYPE html><a href="/packages/${wheel}">${wheel}</a>`,
    [`/packages/${wheel}`]: `http://127.0.0.1:${storage}/${wheel}`,
  });
  writeFiles(home, {
    '.config/pip/pip.conf': `[global]\nindex-url = http://me:${SECRET}@localhost:${await serve(listener)}/simple\n`,
  });
  await world.bot.start();

  const install = '/usr/bin/python3 -m pip install --disable-pip-version-check --target /tmp/site lib';
  const team = await stage(world, { files: { 'a.txt': 'a' }, check: install });
  await team.me.command('settings', { ports: `${storage}` });
  await team.assign('Install', [bash(`${install}; env; /usr/bin/python3 -m pip config list`), done]);

  expect((await team.outcome(1)).content).toContain('check passed');
  const [output] = team.resultsOf('Install');
  expect(output).toContain('Successfully installed lib-1.0');
  expect(output).not.toContain(SECRET);
  expect(sentToStorage).toEqual([undefined, undefined, undefined]);
});

test('an install from a host that nobody allowed is a card, in setup, for the member and in the check', async ({
  setUp,
}) => {
  const env = await behindProxy(async ({ url }) => new Response(tarballOf(url.hostname, world.paths.root)));
  const world = await setUp({ env });
  const install = (host: string) => `npm install --no-save --no-audit http://${host}/package.tgz`;
  const files = { 'package.json': '{}', '.gitignore': 'node_modules' };
  const team = await stage(world, { files, check: install('check.test') });
  await team.me.command('settings', { setup: install('setup.test') });
  await team.assign('Install', [bash(install('member.test')), bash(install('member.test')), done]);

  for (const host of ['setup.test', 'member.test', 'check.test']) await team.tap('Approve', host);
  expect((await team.outcome(1)).content).toContain('check passed');
  expect(team.resultsOf('Install')).toEqual([
    expect.stringContaining('The user has now allowed member.test'),
    expect.stringContaining('added 1 package'),
  ]);
});
