import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { endStrays, type Guarded, spawnGuarded } from '../../src/system/guard.ts';
import { env, isAlive, scratchPaths } from '../sandbox/scratch.ts';

const DETACH = `const child = require('child_process').spawn('sleep', ['60'], { detached: true, stdio: 'ignore' });
console.log(child.pid); setTimeout(() => {}, 60_000);`;

async function printedPid(stdout: Readable | null): Promise<number> {
  return Number(String(await once(stdout as Readable, 'data')));
}

function detacher(cwd: string): Guarded {
  const guarded = spawnGuarded(process.execPath, ['-e', DETACH], { cwd, env });
  onTestFinished(guarded.end);
  return guarded;
}

it("runs the program under its own pid, with none of the bot's environment", async () => {
  const { process: program } = spawnGuarded('sh', ['-c', 'echo $$$HOME'], { cwd: '/', env });
  expect(await printedPid(program.stdout)).toBe(program.pid);
});

it('reports a missing program as a failed run', async () => {
  const guarded = spawnGuarded('no-such-program', [], { cwd: '/', env });
  await guarded.end();
  expect(await guarded.process).toMatchObject({ code: 'ENOENT' });
});

it("ends what a killed program left behind, and nothing of another's", async () => {
  const [ours, theirs] = [detacher('/'), detacher('/')];
  const orphans = await Promise.all([printedPid(ours.process.stdout), printedPid(theirs.process.stdout)]);
  ours.process.kill('SIGKILL');
  await ours.exited;
  await ours.end();
  expect(orphans.map(isAlive)).toEqual([false, true]);
});

it('kills a program that ignores TERM', async () => {
  const guarded = spawnGuarded('sh', ['-c', 'trap "" TERM; echo $$; sleep 60'], { cwd: '/', env });
  await printedPid(guarded.process.stdout);
  await guarded.end();
  expect(await guarded.process).toMatchObject({ signal: 'SIGKILL' });
});

it('ends the program when the bot is killed', { timeout: 15_000 }, async () => {
  const script = `import { spawnGuarded } from '${new URL('../../src/system/guard.ts', import.meta.url)}';
console.log(spawnGuarded('sleep', ['60'], { cwd: '/', env: process.env }).process.pid);`;
  const bot = execa(process.execPath, ['--input-type=module', '-e', script], {
    env,
    extendEnv: false,
    reject: false,
  });
  const pid = await printedPid(bot.stdout);
  bot.kill('SIGKILL');
  await expect.poll(() => isAlive(pid)).toBe(false);
});

it("ends strays at the desks, but not the user's own shell there or another bot's members", async () => {
  const paths = scratchPaths();
  const { workspace } = paths.job('a');
  mkdirSync(workspace, { recursive: true });
  const shell = execa('sleep', ['60'], { cwd: workspace, env, extendEnv: false, reject: false });
  onTestFinished(() => void shell.kill());
  const pids = await Promise.all([workspace, paths.home].map((cwd) => printedPid(detacher(cwd).process.stdout)));
  await endStrays(paths);
  expect([...pids, shell.pid as number].map(isAlive)).toEqual([false, true, true]);
});
