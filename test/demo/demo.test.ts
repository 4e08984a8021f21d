import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { test as base, expect } from 'vitest';
import { DIST } from '../rig/bot-process.ts';
import { report, startModel } from '../rig/model/index.ts';
import { pathWithoutSandbox } from '../rig/sandbox.ts';

const test = base.extend<{ scratch: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern.
  async scratch({}, use) {
    const folder = mkdtempSync(join(tmpdir(), 'd-'));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
});

function runDemo(scratch: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  return execa(process.execPath, [join(import.meta.dirname, '../../demo/main.ts'), ...args], {
    env: { PATH: process.env.PATH, HOME: scratch, TMPDIR: scratch, RIG_DIST: DIST, ...env },
    extendEnv: false,
    reject: false,
  });
}

const worldsIn = (scratch: string) => readdirSync(scratch).filter((name) => name.startsWith('rig-'));

test.concurrent('off a terminal and with no sandbox, it plays the story, cleans up and exits', async ({ scratch }) => {
  const PATH = pathWithoutSandbox(process.env.PATH ?? '', join(scratch, 'bin'));
  const { exitCode, stdout, stderr } = await runDemo(scratch, [], { PATH });

  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  expect(stdout).toMatch(/🔔 notifies\n.*bob \(#2\) asks/);
  expect(stdout).toMatch(
    /All done: 3 tasks.*Merged into main by Sam.*2 things wait.*main branch is now.*total\(\) added/s,
  );
  expect(stdout).toMatch(/#2 done.*accepted by dan/s);
  if (process.platform === 'linux') expect(stdout).toContain('taps [Approve]');
  expect(worldsIn(scratch)).toEqual([]);
});

test.concurrent("--live calls the visitor's model, and Ctrl-C cleans up", async ({ scratch, onTestFinished }) => {
  const model = await startModel();
  model.member('', [report('done', 'Done.')]);
  const demo = runDemo(scratch, ['--live'], { ANTHROPIC_API_KEY: model.apiKey, ANTHROPIC_BASE_URL: model.url });
  onTestFinished(async () => {
    demo.kill();
    await model.close();
  });

  for await (const line of demo) {
    const url = /http:\S+/.exec(line)?.[0];
    if (!url) continue;
    expect(model.requests).toEqual([]);
    const events = (await fetch(`${url}events`)).body?.getReader();
    const [, channel] = /"channelId":"(\d+)"/.exec(Buffer.from((await events?.read())?.value ?? []).toString()) ?? [];
    const body = JSON.stringify({ type: 'send', channel, line: '/team assign Say hello' });
    await fetch(`${url}actions`, { method: 'POST', body });
    expect((await model.request('Say hello')).headers['x-api-key']).toBe(model.apiKey);
    demo.kill('SIGINT');
  }

  expect((await demo).exitCode).toBe(0);
  expect(model.requests).not.toEqual([]);
  expect(worldsIn(scratch)).toEqual([]);
});

test.concurrent('--live with no key names the fix', async ({ scratch }) => {
  const { exitCode, stderr } = await runDemo(scratch, ['--live']);
  expect(exitCode).toBe(2);
  expect(stderr).toContain('ANTHROPIC_API_KEY');
});
