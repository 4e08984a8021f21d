import { mkdir } from 'node:fs/promises';
import { extname } from 'node:path';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { readBounded } from '../system/bounded-output.ts';
import { spawnGuarded } from '../system/guard.ts';
import type { Limits } from './limits.ts';
import { mirrorPrelude } from './mirror-prelude.ts';

export interface Command {
  /** Bash, run in the workspace. */
  command: string;
  limits: Limits;
  env: Record<string, string>;
  sandboxed: boolean;
  /** Keeps the sandbox's limits on files, and lifts those on hosts. */
  anyHost?: boolean | undefined;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
}

export interface CommandResult {
  /** Undefined if the command was stopped, by the time limit or by the signal. */
  exitCode: number | undefined;
  timedOut: boolean;
  /** Both streams in the order written: their start and their end, without colours. Secrets are not yet masked. */
  output: string;
  blockedHosts: string[];
}

/** What `confine.ts` reads on its standard input. */
export interface ConfineRequest {
  command: string;
  limits: Limits;
  anyHost: boolean;
}

const CONFINE = fileURLToPath(new URL(`confine${extname(import.meta.filename)}`, import.meta.url));

/**
 * Node gives a child sockets, on which `> /dev/stderr` fails; `cat` puts a real pipe between. It ignores TERM, so as to
 * pass on the last words of a command that is being ended.
 */
const THROUGH_A_PIPE = `exec > >(trap '' TERM; exec cat) 2>&1; exec "$@"`;

/** Runs a command to its end, then ends whatever it left running. */
export async function runCommand(request: Command): Promise<CommandResult> {
  const { command, limits, env, sandboxed, anyHost = false, timeoutMs, signal } = request;
  // The sandbox can only open up folders that exist.
  await Promise.all(limits.writable.map((folder) => mkdir(folder, { recursive: true })));
  if (signal?.aborted) return { exitCode: undefined, timedOut: false, output: '', blockedHosts: [] };

  const confinement: ConfineRequest = { command: mirrorPrelude(limits.hosts) + command, limits, anyHost };
  const program = sandboxed ? [process.execPath, CONFINE] : ['bash', '--norc', '-c', `exec 3>&-\n${command}`];
  const guarded = spawnGuarded('bash', ['--norc', '-c', THROUGH_A_PIPE, 'bash', ...program], {
    cwd: limits.workspace,
    env,
    stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
  });
  if (guarded.process.pid === undefined) throw await guarded.process;
  guarded.process.stdin.end(sandboxed ? JSON.stringify(confinement) : '');
  const streams = Promise.all([readBounded(guarded.process.stdout), readBounded(guarded.process.stdio[3] as Readable)]);

  const ending = await firstOf(guarded.exited, timeoutMs, signal);
  await guarded.end();
  const [{ exitCode }, [output, blocked]] = await Promise.all([guarded.process, streams]);
  return {
    exitCode: ending === 'exited' ? exitCode : undefined,
    timedOut: ending === 'timedOut',
    output,
    blockedHosts: [...new Set(blocked.match(/^\S+$/gm))],
  };
}

type Ending = 'exited' | 'timedOut' | 'aborted';

function firstOf(exited: Promise<void>, timeoutMs: number, signal: AbortSignal | undefined): Promise<Ending> {
  return new Promise((resolve) => {
    const timer = setTimeout(settle, timeoutMs, 'timedOut');
    const onAbort = (): void => settle('aborted');
    signal?.addEventListener('abort', onAbort);
    void exited.then(() => settle('exited'));

    function settle(ending: Ending): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', onAbort);
      resolve(ending);
    }
  });
}
