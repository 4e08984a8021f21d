import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { processTable } from '../../src/system/process-table.ts';
import { writeFiles } from '../rig/project.ts';
import { confinedTest, linuxTest, open, specFor, until } from './open.ts';
import { scratchPaths } from './scratch.ts';

const DAEMON = `perl -MPOSIX -e 'fork and exit; setsid; close STDOUT; close STDERR; $0 = "x" x 9000; sleep 600'`;

describe.each([
  ['confined', true, confinedTest],
  ['unconfined', false, test],
])('a %s shell', (_, confined, test) => {
  test('keeps its folder and variables, also when reopened, except for a fresh command', async () => {
    const paths = scratchPaths();
    const first = await open({ paths, confined, env: { GONE: '1', SETTING: 'old' } });
    await first.run(`mkdir sub; cd sub; export A='two\nlines'; unset GONE; trap 'echo bye' EXIT`);
    await first.run('set -eu; export B=b; false; export B=late');
    const show = 'echo "$PWD $A $B $GONE $SETTING"';
    expect(await first.say(`${show}; cd /; export B=fresh`, { fresh: true })).toBe(`${first.workspace}   1 old`);
    await first.close();

    const { say, workspace } = await open({ paths, confined, env: { GONE: '1', SETTING: 'new' } });
    expect(await say(`${show}; rmdir "$PWD"`)).toBe(`${workspace}/sub two\nlines b  new`);
    expect(await say('pwd')).toBe(`[${workspace}/sub is gone, so this ran in ${workspace}]\n${workspace}`);
    expect(await say('pwd')).toBe(workspace);
  });

  test('loses only the command that misbehaves', async () => {
    const { run, say, sandbox } = await open({ confined });
    await run('export KEPT=yes');
    const { job } = await run('sleep 600; :', { background: true });
    const exitCodes = {
      cat: 0,
      'exit 3': 3,
      'exec false': 1,
      'if (': 2,
      'kill -9 $$': 137,
      'kill 0': 143,
      'kill -9 $PPID; sleep 600': 137,
    };
    for (const [command, exitCode] of Object.entries(exitCodes))
      expect(await run(command), command).toMatchObject({ exitCode });

    const stop = new AbortController();
    const hung = run(`trap 'echo last words; exit' TERM; setsid sleep 600 & touch ready; wait`, {
      signal: stop.signal,
    });
    await run(until('test -e ready'));
    expect(await run('sleep 600', { timeoutMs: 50 })).toMatchObject({ exitCode: undefined, timedOut: true });
    stop.abort();
    expect(await hung).toMatchObject({ exitCode: undefined, timedOut: false, output: 'last words' });
    expect((await sandbox.jobs()).map(({ id }) => id)).toEqual([job?.id]);
    expect(await say('echo $KEPT')).toBe('yes');
  });

  test('gives both streams in order and without colours, and the whole of long output in a file', async () => {
    const { run, sandbox } = await open({ confined });
    expect(await run(`echo one; printf '\\033[31mred\\033[0m\\n' > /dev/stderr; echo two`)).toEqual({
      exitCode: 0,
      timedOut: false,
      output: 'one\nred\ntwo',
      blockedHosts: [],
    });
    const { output, outputFile = '' } = await run('seq 200000');
    expect(output).toMatch(/^1\n2\n.*characters left out.*\n200000$/s);
    expect(output.length).toBeLessThan(17_000);
    expect((await sandbox.read(outputFile, 2e6)).data.toString().split('\n')).toHaveLength(200_001);
  });

  test('keeps what commands leave running as jobs, until they end or it closes', async () => {
    const { run, say, sandbox, close, root } = await open({ confined });
    const changes: number[] = [];
    sandbox.onJobsChange((jobs) => changes.push(jobs.length));
    const left = await run(`(${until('test -e go')}; echo later) & echo now`);
    const started = await run('sleep 600; :', { background: true });
    await run('nohup setsid sleep 600 >/dev/null 2>&1 &');
    expect(left.output).toBe('now');
    expect((await sandbox.jobs()).map((job) => job.outputFile)).toEqual([
      left.outputFile,
      started.outputFile,
      undefined,
    ]);

    await run(`touch go; kill ${started.job?.pid}; ${until(`grep -q later ${left.outputFile}`)}`);
    await vi.waitFor(() => expect(changes.at(-1)).toBe(1), 10_000);
    expect(await say(`cat ${started.outputFile}`)).toContain('[exit code 143]');
    await close();
    await sandbox.closed;
    expect([await processTable.workingIn(root), changes.at(-1)]).toEqual([[], 0]);
    await expect(run('true')).rejects.toMatchObject({ code: 'ESANDBOXCLOSED' });
  });

  test('a shell that was started ahead is no job, and is not used once its folder is another', async () => {
    const { run, say, sandbox, workspace } = await open({ confined });
    const waiting = () =>
      vi.waitFor(async () => expect(await processTable.workingIn(workspace)).toHaveLength(2), 10_000);
    await run('mkdir inner; cd inner; export COLOUR=red');
    await waiting();
    expect(await sandbox.jobs()).toEqual([]);
    expect(await say('echo $COLOUR')).toBe('red');
    await waiting();
    rmSync(join(workspace, 'inner'), { recursive: true });
    await sandbox.write('inner/new.txt', 'new');
    expect(await say('cat new.txt')).toBe('new');
  });

  test('ends with its owner, and leaves no link to a long temporary folder', async () => {
    const spec = specFor({ confined, job: 'long-'.repeat(30) });
    const script = `import { openSandbox } from '${new URL('../../src/sandbox/sandbox.ts', import.meta.url)}';
      const sandbox = await openSandbox(${JSON.stringify(spec)});
      console.log((await sandbox.run({ command: 'setsid sleep 600 & sleep 600 & echo $TMPDIR', timeoutMs: 50000 })).output);`;
    const owner = execa(process.execPath, ['--input-type=module'], { input: script, reject: false });
    onTestFinished(() => void owner.kill('SIGKILL'));
    const { value: tmp } = await owner[Symbol.asyncIterator]().next();
    expect(tmp.length).toBeLessThan(50);
    expect((await processTable.workingIn(spec.folders.root)).length).toBeGreaterThanOrEqual(2);
    owner.kill('SIGKILL');
    await vi.waitFor(async () => {
      expect(await processTable.workingIn(spec.folders.root)).toEqual([]);
      expect(tmp !== '/tmp' && existsSync(tmp)).toBe(false);
    }, 10_000);
  });
});

linuxTest(
  'survives commands that kill by name or kill everything, and follows a daemon that hides its origin',
  async () => {
    const { run, say, sandbox } = await open();
    // The signals below must have no process of the host's within reach.
    expect(await say('cat /proc/1/comm')).toBe('bwrap');
    await run(`cd /tmp; ${DAEMON}`);
    await run('sleep 600; :', { background: true });
    await run('pkill node; pkill bash');
    expect((await sandbox.jobs()).map(({ command }) => command)).toEqual([`cd /tmp; ${DAEMON}`, 'sleep 600; :']);
    await run('kill -9 -1');
    expect([await say('pwd'), await sandbox.jobs()]).toEqual(['/tmp', []]);

    await run(`(${until('test -e go')}; kill -9 -1) &`);
    await sandbox.write('/tmp/go', '').catch(() => {});
    await sandbox.closed;
  },
);

confinedTest('bounds the file of endless output, and keeps no file for short output', async () => {
  const { run, spec } = await open();
  await run('echo short');
  const { outputFile = '' } = await run('echo first; head -c 40000000 /dev/zero; echo last');
  expect(statSync(outputFile).size).toBeLessThan(12e6);
  expect(readFileSync(outputFile, 'latin1').replaceAll('\0', '')).toBe('first\n\n[output left out]\nlast\n');
  expect(readdirSync(spec.own.output)).toHaveLength(1);
});

confinedTest('lets nothing that a confined command set reach one outside', async () => {
  const paths = scratchPaths();
  const [inside, outside] = await Promise.all([open({ paths }), open({ paths, confined: false })]);
  writeFiles(inside.workspace, { 'planted.sh': 'echo planted' });
  await inside.run('export BASH_ENV=$PWD/planted.sh; cp planted.sh ~/.bashrc');
  expect(await inside.say(':')).toBe('planted');
  expect(await outside.say('echo $HOME')).toBe(paths.home);
  expect(await inside.run(`touch ${join(outside.spec.own.state, 'state.json')}`)).toMatchObject({ exitCode: 1 });
});
