import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TIMING } from '../../../src/workers/protocol.ts';
import { BotProcess } from '../bot-process.ts';
import { killProcessesOf } from '../processes.ts';
import type { World } from '../world.ts';
import { startRelay } from './relay.ts';
import type { Valkey } from './valkey.ts';

const STEP_MS = TIMING.lease / 3;
/** A packet of the bot's, with the worker's time that it answers. */
const ANSWER = /\{"from":"[^{]+\{[^{]+"heard":([\d.]+)/;

export interface MachineOptions {
  /** Laid over the worker's environment. */
  env?: NodeJS.ProcessEnv;
  /** Another entry to run as the worker, on the real clock. */
  command?: string[];
  /** Folders to show inside all the same, though they lie in the bot's. */
  shared?: string[];
}

export type Machine = Awaited<ReturnType<typeof createMachine>>;

/**
 * Another machine, for a worker: it has a network namespace of its own, and the bot's folders are empty there. Only
 * Valkey and the model can be reached, through relays.
 */
export async function createMachine(world: World, valkey: Valkey, name: string, options: MachineOptions = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'rig-')));
  const paths = { root, home: join(root, 'home'), data: join(root, 'data'), run: join(root, 'run') };
  for (const folder of [paths.home, paths.run]) mkdirSync(folder);
  const relayTo = (port: number) => startRelay(join(paths.run, `${port}.relay`), port);
  const [network, toModel] = await Promise.all([relayTo(valkey.port), relayTo(Number(new URL(world.model.url).port))]);

  const env = {
    PATH: process.env.PATH,
    HOME: paths.home,
    NODE_OPTIONS: `--import ${new URL('bridge.mjs', import.meta.url)}`,
    ANTHROPIC_API_KEY: world.model.apiKey,
    ANTHROPIC_BASE_URL: world.model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    TEAMLEAD_DATA: paths.data,
    TEAMLEAD_QUEUE_URL: valkey.url,
    ...options.env,
  };
  const wrapper = [
    ...['bwrap', '--dev-bind', '/', '/', '--unshare-net', '--die-with-parent', '--tmpfs', world.paths.root],
    ...(options.shared ?? []).flatMap((folder) => ['--bind', folder, folder]),
  ];
  const worker = new BotProcess({ root, cwd: paths.run, env, command: options.command, worker: { name, wrapper } });
  const joins = () => world.bot.log.split('\n').filter((line) => line.includes(`"worker":"${name}","slots"`)).length;

  return {
    name,
    paths,
    worker,
    /** The way to Valkey. The model stays within reach of a worker that is cut off. */
    network,
    /** Does what should make the worker join, and resolves once the bot has stored that it has. */
    async joinsAfter(act: () => unknown) {
      const before = joins();
      await act();
      await world.eventually(() => joins() > before);
    },
    /** Moves the worker's clock in steps, each of which the bot answers, so that its lease holds throughout. */
    async passTime(ms: number) {
      for (let passed = 0; passed < ms; passed += STEP_MS) {
        const due = worker.now() + STEP_MS;
        await Promise.all([network.sees((sent) => Number(ANSWER.exec(sent)?.[1]) >= due), worker.advance(STEP_MS)]);
      }
    },
    /** The worker's own process, inside its wrapper. */
    pid: () => worker.processes().find(({ parentPid }) => parentPid === worker.pid)?.pid,
    async close() {
      await worker.kill();
      killProcessesOf(root);
      for (const relay of [network, toModel]) relay.close();
      await rm(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
