import { type ChildProcess, spawn } from 'node:child_process';
import { join, resolve } from 'node:path';
import { Changes } from './changes.ts';
import { type Match, matches } from './match.ts';
import { processesOf } from './processes.ts';

/** `RIG_DIST` lets several builds be tested side by side. */
export const DIST = resolve(process.env.RIG_DIST ?? join(import.meta.dirname, '../../dist'));

interface Launch {
  root: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Another entry, as a program and its arguments. It runs on the real clock. */
  command?: string[];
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

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  get pid() {
    return this.#child?.pid;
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
    const { cwd, env, command } = this.#launch;
    const onRigClock = [process.execPath, join(import.meta.dirname, 'bot.mjs'), DIST, String(this.#offsetMs)];
    const [program = '', ...args] = command ?? onRigClock;
    const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe', command ? 'ignore' : 'ipc'] });
    const record = (output: string) => {
      this.log += output;
      this.#changes.emit('change');
    };
    child.stdout?.setEncoding('utf8').on('data', record);
    child.stderr?.setEncoding('utf8').on('data', record);
    child.on('error', (error) => record(`${error}\n`));
    child.on('message', ({ offsetMs }: { offsetMs: number }) => {
      this.#acknowledgedOffsetMs = offsetMs;
      this.#changes.emit('change');
    });
    child.on('exit', (code, signal) => {
      this.#child = undefined;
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
