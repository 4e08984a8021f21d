import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo, ListenOptions } from 'node:net';
import { dirname, join } from 'node:path';
import { beforeEach, expect, it, onTestFinished } from 'vitest';
import { commandEnvironment } from '../../src/sandbox/environment.ts';
import { limitsFor } from '../../src/sandbox/limits.ts';
import { probeSandbox } from '../../src/sandbox/probe.ts';
import { type Command, type CommandResult, runCommand } from '../../src/sandbox/run-command.ts';
import type { Paths } from '../../src/system/paths.ts';
import { realPath } from '../../src/system/real-path.ts';
import { writeFiles } from '../rig/project.ts';
import { needsSandbox } from '../rig/setup.ts';
import { env, isAlive, scratchPaths } from './scratch.ts';

let paths: Paths;

beforeEach(() => {
  paths = scratchPaths();
});

function run(command: string, options: Partial<Command> = {}, hosts: string[] = []): Promise<CommandResult> {
  const occupant = { folders: 'mine', team: 'ours', hosts };
  const limits = limitsFor(paths, occupant);
  const environment = commandEnvironment(paths, env, occupant);
  return runCommand({ command, limits, env: environment, sandboxed: true, timeoutMs: 30_000, ...options });
}

async function serve(where: ListenOptions = { host: '127.0.0.1', port: 0 }): Promise<Server> {
  const server = createServer((_, response) => response.end('served')).listen(where);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return server;
}

it('gives both streams in order and without colours, and ends what the command left running', async () => {
  const result = await run(`nohup sleep 60 & echo $!; printf '\\033[31mred\\033[0m' > /dev/stderr; exit 3`, {
    sandboxed: false,
  });
  expect(result).toMatchObject({ exitCode: 3, timedOut: false, output: expect.stringMatching(/^\d+\nred$/) });
  expect(isAlive(Number.parseInt(result.output, 10))).toBe(false);
});

it('keeps the start and the end of long output', async () => {
  const { output } = await run('seq 500000', { sandboxed: false });
  expect(output).toMatch(/^1\n2\n.*characters left out.*\n500000$/s);
  expect(output.length).toBeLessThan(17_000);
});

it('stops at the time limit', async () => {
  expect(await run('sleep 60', { sandboxed: false, timeoutMs: 50 })).toMatchObject({
    exitCode: undefined,
    timedOut: true,
  });
});

it('names what to install when the sandbox is missing', async ({ skip }) => {
  skip(process.platform !== 'linux');
  expect(await probeSandbox({ PATH: paths.home })).toMatchObject({ works: false, missing: 'bwrap' });
});

needsSandbox('confines reads and writes, and leaves no placeholder behind', async () => {
  const { workspace, inbox } = paths.job('mine');
  const hidden = [paths.envFile, paths.database, join(paths.job('theirs').workspace, 'a'), join(paths.home, '.ssh/id')];
  writeFiles('/', {
    ...Object.fromEntries(hidden.map((path) => [path, 'private'])),
    [join(inbox, 'note')]: 'attached',
  });
  const { output } = await run(`exec 2>/dev/null; cat ${hidden.join(' ')} ../inbox/note
    touch made $TMPDIR/made $XDG_CACHE_HOME ../inbox/made ~/made`);
  expect(output).toBe('attached');
  expect(readdirSync(workspace)).toEqual(['made']);
  const written = [
    join(paths.job('mine').tmp, 'made'),
    join(paths.cache('ours'), 'xdg'),
    join(inbox, 'made'),
    join(paths.home, 'made'),
  ];
  expect(written.map(existsSync)).toEqual([true, true, false, false]);
});

needsSandbox('reaches a mirror on this machine and its own servers, but not the control socket', async () => {
  const mirror = `127.0.0.1:${((await serve()).address() as AddressInfo).port}`;
  mkdirSync(dirname(paths.socket), { recursive: true });
  await serve({ path: paths.socket });
  const ownServer = `http.createServer((_, r) => r.end('own')).listen(0, '127.0.0.1', async function () {
    console.log(await (await fetch('http://127.0.0.1:' + this.address().port)).text()); process.exit(); })`;
  const command = `curl -s http://${mirror}; curl -s --unix-socket ${paths.socket} http://bot; node -e "${ownServer}"`;
  expect((await run(command, {}, [mirror])).output).toBe('servedown');
});

needsSandbox('names the hosts that it blocks, unless any is allowed', async () => {
  const command = `curl -fs --noproxy '' http://127.0.0.1:${((await serve()).address() as AddressInfo).port}`;
  expect([await run(command), await run(command, { anyHost: true })]).toMatchObject([
    { output: '', blockedHosts: ['127.0.0.1'] },
    { output: 'served', blockedHosts: [] },
  ]);
});

needsSandbox('works when the bot is itself installed in the projects folder', async () => {
  paths = { ...paths, projects: realPath('node_modules') };
  expect(await run('echo confined')).toMatchObject({ exitCode: 0, output: 'confined' });
});
