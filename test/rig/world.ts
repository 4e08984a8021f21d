import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { execa, type Options } from 'execa';
import { BotProcess, DIST, QUICK_START } from './bot-process.ts';
import { PATIENCE_MS } from './changes.ts';
import { type DiscordOptions, startDiscord } from './discord/index.ts';
import { startModel } from './model/index.ts';
import { canListProcesses, killProcessesOf } from './processes.ts';
import { createProject, type Files } from './project.ts';
import { pathWithoutSandbox } from './sandbox.ts';

const GENEROUS_RATE_LIMIT = { writes: 1000, perMs: 1000 };
const POLL_MS = 25;

export interface WorldOptions {
  /** Laid over the bot's environment; `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
  discord?: DiscordOptions;
  /** Whether to start the bot. Yes by default. */
  start?: boolean;
  /** Another entry to run as the bot, such as `['teamlead', 'start']`. */
  command?: string[];
  /** `false` hides bubblewrap from the bot. */
  sandbox?: boolean;
}

export type World = Awaited<ReturnType<typeof startWorld>>;

/** A machine for the bot to run on: scratch folders, an environment of its own, and both stand-ins. */
export async function startWorld(options: WorldOptions = {}) {
  const discord = await startDiscord({ rateLimit: GENEROUS_RATE_LIMIT, ...options.discord });
  const model = await startModel();
  const paths = makeFolders();
  const { root } = paths;
  const path = process.env.PATH ?? '';
  writeFileSync(join(paths.run, '.env'), `DISCORD_TOKEN=${discord.token}\n`, { mode: 0o600 });
  const env: NodeJS.ProcessEnv = {
    PATH: options.sandbox === false ? pathWithoutSandbox(path, join(root, 'bin')) : path,
    HOME: paths.home,
    ANTHROPIC_API_KEY: model.apiKey,
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISCORD_API_URL: discord.apiUrl,
    TEAMLEAD_DATA: paths.data,
    TEAMLEAD_PROJECTS: paths.projects,
    ...options.env,
  };
  const bot = new BotProcess({ root, cwd: paths.run, env, command: options.command });
  // A world with its own `command` measures or tests the program as users run it.
  const tuning = options.command ? { flags: [], env: {} } : QUICK_START;

  const world = {
    discord,
    model,
    bot,
    paths,
    /** Read at every start of the bot, so a test can change it in between. */
    env,
    project: (name: string, files: Files = { 'README.md': `# ${name}\n` }) =>
      createProject(join(paths.projects, name), files, { PATH: path, HOME: paths.home }),
    memberLog(team: string, member: string) {
      const file = join(paths.home, '.claude/teams', team, 'logs', `${member}.log`);
      return existsSync(file) ? readFileSync(file, 'utf8') : '';
    },
    /** Runs `teamlead`. A failure is a result with an `exitCode`, not a rejection. */
    cli: (args: string[], extra: Pick<Options, 'env' | 'input' | 'cwd'> = {}) =>
      execa(process.execPath, [...tuning.flags, join(DIST, 'src/cli/main.js'), ...args], {
        cwd: extra.cwd ?? paths.run,
        env: { ...env, ...tuning.env, ...extra.env },
        input: extra.input ?? '',
        extendEnv: false,
        reject: false,
        all: true,
      }),
    async advance(ms: number) {
      discord.advance(ms);
      await bot.advance(ms);
    },
    /** Polls, for what sends no event: files and processes. */
    async eventually<T>(look: () => T | Promise<T>, what = () => String(look)) {
      for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await delay(POLL_MS)) {
        const found = await look();
        if (found) return found;
      }
      throw new Error(`Timed out waiting for ${what()}`);
    },
    async processesGone() {
      const survivors = () => bot.processes().map(({ pid, command }) => `\n  ${pid} ${command.slice(0, 200)}`);
      await world.eventually(
        () => !survivors().length,
        () => `these to end:${survivors().join('')}`,
      );
    },
    /** The rules of Discord that the bot has broken, and what the model's scripts have thrown. */
    violations: () => [...discord.violations, ...model.errors],
    report: () => [`Bot log\n${bot.log}`, model.transcript(), discord.transcript()].join('\n\n'),
    async close() {
      await bot.kill();
      if (canListProcesses) killProcessesOf(root);
      await Promise.all([discord.close(), model.close()]);
      await rm(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };

  try {
    if (options.start ?? true) await bot.start();
  } catch (error) {
    await world.close();
    throw error;
  }
  return world;
}

/** The root's name is short because the path of a Unix socket inside it may not exceed about 100 bytes. */
function makeFolders() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'rig-')));
  const folder = (name: string) => {
    mkdirSync(join(root, name), { mode: 0o700 });
    return join(root, name);
  };
  return { root, home: folder('home'), projects: folder('projects'), data: folder('data'), run: folder('run') };
}
