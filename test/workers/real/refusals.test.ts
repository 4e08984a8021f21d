import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { DIST } from '../../rig/bot-process.ts';
import { pathWithoutSandbox } from '../../rig/sandbox.ts';
import { statusOf, test } from './setup.ts';

const refusal = (cause: RegExp) => ({ exitCode: 2, stderr: expect.stringMatching(cause) });

test('a wrong password, a second bot and a name that is taken are each refused with their cause', async ({
  cluster,
}) => {
  const { world, valkey } = cluster;
  const gpu = await cluster.addWorker('gpu');
  const [own] = (await statusOf(cluster)).machines;
  let folders = 0;
  const run = (args: string[], env = {}) =>
    world.cli(args, {
      env: { TEAMLEAD_MAX_RUNNING: '1', TEAMLEAD_DATA: join(world.paths.root, `other-${++folders}`), ...env },
    });
  const wrong = { TEAMLEAD_QUEUE_URL: valkey.url.replace(valkey.password, 'not-the-password') };

  for (const command of [['worker', '--name', 'mac'], ['start']]) {
    const result = await run(command, wrong);
    expect(result).toMatchObject(refusal(/turned down the password/));
    expect(result.all).not.toContain('not-the-password');
  }
  expect(await run(['start'])).toMatchObject(refusal(new RegExp(`Another bot, on ${own.name}, is using this queue`)));
  expect(await run(['worker', '--name', 'GPU'])).toMatchObject(refusal(/Another worker is already named GPU/));
  expect(await run(['worker'], { LANG: 'zh_CN' })).toMatchObject(refusal(/是机器人所在机器的名称/));
  const sameFolder = { TEAMLEAD_DATA: gpu.paths.data };
  expect(await run(['worker', '--name', 'mac'], sameFolder)).toMatchObject(refusal(/Another worker is running on/));
  const PATH = pathWithoutSandbox(process.env.PATH ?? '', join(world.paths.root, 'bin'));
  expect(await run(['worker', '--name', 'mac'], { PATH })).toMatchObject(refusal(/a worker cannot start.*bubblewrap/));

  expect((await run(['doctor', '--worker'])).stdout).toContain(`✓ The queue accepts its password, and the bot on`);
  expect((await statusOf(cluster)).machines).toMatchObject([own, { name: 'gpu', status: 'up' }]);
  expect(gpu.worker.exit).toBeUndefined();
});

test('a worker of another version is refused, and told both', async ({ cluster: { world } }) => {
  const install = join(world.paths.root, 'install');
  cpSync(join(DIST, 'src'), join(install, 'dist/src'), { recursive: true });
  symlinkSync(join(import.meta.dirname, '../../../node_modules'), join(install, 'node_modules'));
  writeFileSync(join(install, 'package.json'), JSON.stringify({ type: 'module', version: '0.0.1' }));
  const env = { ...world.env, TEAMLEAD_MAX_RUNNING: '1' };
  const args = [join(install, 'dist/src/cli/main.js'), 'worker', '--name', 'old'];
  expect(await execa(process.execPath, args, { cwd: install, env, extendEnv: false, reject: false })).toMatchObject(
    refusal(/This is version 0\.0\.1\+\w{7} of teamlead, and the bot on the queue is version \d/),
  );
});
