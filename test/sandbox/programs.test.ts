import { chmodSync, chownSync, existsSync, globSync, mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { confinedTest, linuxTest, listen, open, until } from './open.ts';
import { scratchPaths } from './scratch.ts';

const [POSTGRES] = globSync('/usr/lib/postgresql/*/bin');
const NOBODY = 65_534;
const isRoot = process.getuid?.() === 0;

confinedTest('unix sockets and shared memory work, as tsx and multiprocessing need', async () => {
  const { say, sandbox } = await open({ job: 'long-'.repeat(30) });
  await sandbox.write(
    'pool.py',
    `import multiprocessing as m
if __name__ == '__main__':
    with m.Manager() as manager, m.Pool(1) as pool: print(manager.list(pool.map(abs, [-1, -2])))`,
  );
  const pipe = `const path = os.tmpdir() + '/tsx.pipe';
    net.createServer((socket) => socket.end('piped')).listen(path, () => net.connect(path).on('end', process.exit).pipe(process.stdout))`;
  expect(await say(`python3 pool.py; node -e "${pipe}"`)).toBe('[1, 2]\npiped');
});

linuxTest('Chromium takes a screenshot of a server that an earlier command started', async ({ skip }) => {
  skip(!existsSync('/usr/bin/chromium') && !process.env.CI, 'needs chromium');
  const { run, sandbox } = await open();
  const page = `http.createServer((q, r) => { console.log(q.headers['user-agent']); r.end('Hello') }).listen(3000)`;
  const { outputFile = '' } = await run(`node -e "${page}" & ${until('curl -fs localhost:3000')}`);
  const flags = `--headless --disable-gpu --disable-background-networking --window-size=320,200 ${isRoot ? '--no-sandbox' : ''}`;
  expect(await run(`chromium ${flags} --screenshot=/tmp/page.png http://localhost:3000`)).toMatchObject({
    exitCode: 0,
  });
  const { data } = await sandbox.read('/tmp/page.png', 1e6);
  expect([data.toString('latin1', 1, 4), data.readUInt32BE(16)]).toEqual(['PNG', 320]);
  expect((await sandbox.read(outputFile, 1e4)).data.toString()).toContain('HeadlessChrome');
});

linuxTest("the owner's PostgreSQL answers once its port is opened", async ({ skip }) => {
  skip(!POSTGRES && !process.env.CI, 'needs postgresql');
  const paths = scratchPaths();
  const data = join(dirname(paths.home), 'postgres');
  mkdirSync(data, { mode: 0o700 });
  // PostgreSQL refuses to run as root.
  const user = { cwd: '/', env: { LC_ALL: 'C' }, extendEnv: false, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
  if (isRoot) chownSync(data, NOBODY, NOBODY);
  chmodSync(dirname(data), 0o755);
  const free = createServer();
  const port = await listen(free);
  free.close();
  await execa(`${POSTGRES}/initdb`, ['--no-sync', '--auth=trust', '--username=owner', data], user);
  const control = (...args: string[]) => execa(`${POSTGRES}/pg_ctl`, ['-D', data, '-l', `${data}/log`, ...args], user);
  await control('-o', `-F -p ${port} -k ${data}`, 'start');
  onTestFinished(async () => void (await control('-m', 'immediate', 'stop')));

  const { say, sandbox } = await open({ paths });
  const query = (host: string) => say(`${POSTGRES}/psql -h ${host} -p ${port} -U owner postgres -Atc 'select 6 * 7'`);
  expect(await query('localhost')).toContain('Connection refused');
  await sandbox.openPort(port);
  expect(await query('localhost')).toBe('42');
  expect(await query(data)).toContain('No such file');
});
