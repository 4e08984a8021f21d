import { type ChildProcess, spawn } from 'node:child_process';
import { join, resolve } from 'node:path';
import { Changes } from './changes.ts';
import { type Match, matches } from './match.ts';
import { processesOf } from './processes.ts';

/** `RIG_DIST` lets several builds be tested side by side. */
export const DIST = resolve(process.env.RIG_DIST ?? join(import.meta.dirname, '../../dist'));

/**
 * Halves the CPU that a short-lived bot takes: it ends before optimised code or background collection would pay off.
 * The bot sets the last flag itself, and V8 refuses cached code unless the flags are the same throughout.
 */
export const QUICK_START = {
  flags: [
    '--no-sparkplug',
    '--no-maglev',
    '--no-turbofan',
    '--no-incremental-marking',
    '--single-threaded-gc',
    '--no-flush-bytecode',
    '--optimize-for-size',
  ],
  // Each build empties its folder, so the cache never grows stale.
  env: { NODE_COMPILE_CACHE: join(DIST, '.compile-cache') },
};

/** How much of a timer may have run in real time before a test looks for it. */
const TIMER_SLACK_MS = 30_000;

interface Launch {
  root: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Another entry, as a program and its arguments. It runs on the real clock. */
  command?: string[];
  /** Runs a worker of this name instead, inside the command `wrapper`. */
  worker?: { name: string; wrapper: string[] };
}

/** The bot as an operating-system process, across all of its restarts. */
export class BotProcess {
  /** Standard output and error of every run so far. */
  log = '';
  /** How the last run ended: its exit code or its signal. */
  exit?: number | string;
  readonly #launch: Launch;
  readonly #changes = new Changes(() => this.log);
  #child?: ChildProcess;
  #offsetMs = 0;
  #acknowledgedOffsetMs = 0;
  #dueTimes: number[] = [];

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  get pid() {
    return this.#child?.pid;
  }

  now() {
    return Date.now() + this.#offsetMs;
  }

  async start() {
    if (this.#child) throw new Error('The bot is already running');
    const from = this.log.length;
    const child = this.#spawn();
    let closed = false;
    child.on('close', () => {
      closed = true;
      this.#changes.emit('change');
    });
    const isReady = () => this.log.includes('"msg":"ready"', from);
    await this.#changes.until(() => isReady() || closed, { what: 'the bot to be ready' });
    if (!isReady()) throw new Error(`The bot exited (${this.exit}) before it was ready:\n${this.log.slice(from)}`);
  }

  kill() {
    return this.#end('SIGKILL');
  }

  stop() {
    return this.#end('SIGTERM');
  }

  /** Kills the bot, if it is running, and starts it again. For a graceful restart, `stop` it first. */
  async restart() {
    await this.kill();
    await this.start();
  }

  async logged(match: Match) {
    await this.#changes.until(() => matches(this.log, match), { what: `the bot to log ${match}` });
  }

  /**
   * Resolves once the bot has a timer that is due in about `ms`. Call it before `advance` unless a card already shows
   * that the wait has begun: a wait that begins after the clock has moved is not shortened by the move.
   */
  async timerSet(ms: number) {
    const isIt = (dueAt: number) => Math.abs(dueAt - Date.now() - this.#offsetMs - ms) < TIMER_SLACK_MS;
    await this.#changes.until(() => this.#dueTimes.some(isIt), { what: `the bot to set a timer of ${ms} ms` });
  }

  /** Resolves once the timers that fell due have fired; what they set in motion may still be under way. */
  async advance(ms: number) {
    if (this.#launch.command) throw new Error('A bot that was started with `command` runs on the real clock');
    this.#offsetMs += ms;
    const offsetMs = this.#offsetMs;
    const child = this.#child;
    if (!child) return;
    child.send({ offsetMs });
    const isDone = () => this.#acknowledgedOffsetMs >= offsetMs || this.#child !== child;
    await this.#changes.until(isDone, { what: "the bot's clock to move" });
  }

  /** What the bot has started and is still alive, orphans of earlier runs included. */
  processes() {
    return processesOf(this.#launch.root, this.pid);
  }

  claudes() {
    return this.processes().filter(({ program }) => program === 'claude');
  }

  #spawn() {
    const { cwd, command, worker } = this.#launch;
    const onRigClock = [join(import.meta.dirname, 'bot.mjs'), DIST, String(this.#offsetMs), worker?.name ?? ''];
    const [program = '', ...args] = [
      ...(worker?.wrapper ?? []),
      ...(command ?? [process.execPath, ...QUICK_START.flags, ...onRigClock]),
    ];
    const env = { ...this.#launch.env, ...(!command && QUICK_START.env) };
    const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe', command ? 'ignore' : 'ipc'] });
    const record = (output: string) => {
      this.log += output;
      this.#changes.emit('change');
    };
    child.stdout?.setEncoding('utf8').on('data', record);
    child.stderr?.setEncoding('utf8').on('data', record);
    child.on('error', (error) => record(`${error}\n`));
    child.on('message', (message: { offsetMs: number } | { dueTimes: number[] }) => {
      if ('offsetMs' in message) this.#acknowledgedOffsetMs = message.offsetMs;
      else this.#dueTimes = message.dueTimes;
      this.#changes.emit('change');
    });
    child.on('exit', (code, signal) => {
      this.#child = undefined;
      this.#dueTimes = [];
      this.exit = code ?? signal ?? undefined;
      record(`[the bot exited: ${this.exit}]\n`);
    });
    this.#child = child.pid ? child : undefined;
    this.exit = undefined;
    return child;
  }

  async #end(signal: NodeJS.Signals) {
    this.#child?.kill(signal);
    await this.#changes.until(() => !this.#child, { what: `the bot to exit on ${signal}` });
  }
}
