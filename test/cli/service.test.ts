import { once } from 'node:events';
import { execa } from 'execa';
import { expect } from 'vitest';
import { launchdUnit, SUPERVISOR, systemdUnit } from '../../src/cli/service/units.ts';
import { test } from '../rig/setup.ts';

const launch = { command: ['/my node', '/50%/a&b.js'], workingFolder: '/50%', searchPath: '/bin', home: '/home/me' };

const supervise = (script: string) =>
  execa('sh', ['-c', SUPERVISOR, 'teamlead', 'sh', '-c', script], { reject: false });

test('the unit is printed alone, holds no secret, and comes with what it would miss', async ({ setUp }) => {
  const { cli, discord, model, paths } = await setUp({ start: false });
  const { stdout, stderr, all } = await cli(['service']);
  expect(stdout).toContain(paths.run);
  expect(stderr).toMatch(/Put these in \.env: .*ANTHROPIC_API_KEY/);
  for (const secret of [discord.token, model.apiKey]) expect(all).not.toContain(secret);
});

test('systemd restarts too slowly to use up the logins of a day, and never after a wrong setting', () => {
  const { text } = systemdUnit(launch);
  expect(86_400 / Number(/^RestartSec=(\d+)$/m.exec(text)?.[1])).toBeLessThan(1000);
  expect(text).toContain('RestartPreventExitStatus=2');
});

test('paths are escaped for each service manager', () => {
  expect(systemdUnit(launch).text).toContain('ExecStart=:"/my node" "/50%%/a&b.js"');
  expect(launchdUnit(launch).text).toContain('<string>/50%/a&#38;b.js</string>');
});

test('launchd is told of a crash, but not of a wrong setting', async () => {
  expect((await supervise('exit 1')).exitCode).toBe(1);
  expect((await supervise('exit 2')).exitCode).toBe(0);
});

test("launchd's stop reaches the bot", async () => {
  const service = supervise('trap "echo stopped; exit" TERM; sleep 0.1; echo ready; while :; do sleep 0.05; done');
  await once(service.stdout, 'data');
  service.kill();
  expect(await service).toMatchObject({ exitCode: 0, stdout: 'ready\nstopped' });
});
