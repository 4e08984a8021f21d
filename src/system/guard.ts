import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa, type Options, type ResultPromise } from 'execa';
import { attempt } from './errors.ts';
import type { Paths } from './paths.ts';
import { processTable } from './process-table.ts';

/** Everything that a guarded program starts inherits this variable, however it detaches itself. */
export const MARKER = 'TEAMLEAD_RUN';
const GRACE_MS = 2000;
const POLL_MS = 15;

/** The pipe closes when the bot dies, even by `kill -9`. A line instead means that the program ended first. */
const GUARD = `read -r _ && exit
signal() {
  found=1
  for pid in "-$2" $(${processTable.markedInShell(MARKER, '$3')}); do kill -s "$1" -- "$pid" && found=0; done
  return $found
}
signal TERM "$@" && sleep ${GRACE_MS / 1000} && signal KILL "$@"`;

const FIXED = { extendEnv: false, buffer: false, reject: false, detached: true } as const;

export type GuardedOptions = Pick<Options, 'cwd' | 'env'> & {
  stdio?: readonly ['pipe' | 'ignore', 'pipe' | 'ignore', 'pipe' | 'ignore', ...'pipe'[]];
};

export interface Guarded<Given extends GuardedOptions = GuardedOptions> {
  process: ResultPromise<Given & typeof FIXED>;
  /** The value of `MARKER` in all that the program starts. */
  run: string;
  /** Settles when the program itself is gone, whoever still holds its output open. */
  exited: Promise<void>;
  /** Ends the program, if it still runs, and all that it left behind: TERM, then KILL after two seconds. */
  end(): Promise<void>;
}

/** Starts a program, in a process group of its own, that cannot outlive the bot. */
export function spawnGuarded<const Given extends GuardedOptions>(
  file: string,
  args: readonly string[],
  options: Given,
): Guarded<Given> {
  const run = randomUUID();
  const start = processTable.now();
  const program = execa(file, args, {
    ...(options as GuardedOptions),
    ...FIXED,
    env: { ...options.env, [MARKER]: run },
  });
  const process = program as unknown as Guarded<Given>['process'];
  const { pid } = program;
  if (pid === undefined) return { process, run, exited: Promise.resolve(), end: async () => {} };

  // The guard also holds the program's input open. Claude Code takes its end as a failure of the call that it is
  // waiting on, and would tell the model so before the signal arrived.
  const heldOpen = program.stdin && !program.stdin.destroyed ? [program.stdin] : [];
  const guard = spawn('/bin/sh', ['-c', GUARD, 'teamlead-guard', String(pid), run], {
    detached: true,
    cwd: '/',
    env: { PATH: '/usr/bin:/bin' },
    stdio: ['pipe', 'ignore', 'ignore', ...heldOpen],
  });
  // It can only fail by being gone, which is what the last line asks of it.
  for (const emitter of [guard, guard.stdin]) emitter?.on('error', () => {});
  let running = true;
  const exited = new Promise<void>((resolve) => {
    program.nodeChildProcess.once('exit', () => {
      running = false;
      guard.stdin?.end('\n');
      resolve();
    });
  });

  let hasLooked = false;
  async function survivors(): Promise<number[]> {
    // A look reads every process, so the second one waits until the program is gone.
    if (hasLooked && running && pid !== undefined) return [-pid];
    hasLooked = true;
    const recent = (await processTable.startedSince(start)).map((row) => row.pid);
    const marked = [...(await processTable.variable(recent, MARKER))].flatMap(([other, value]) =>
      value === run ? [other] : [],
    );
    // The group's number is ours for certain only while the program lives.
    return running && pid !== undefined ? [-pid, ...marked.filter((other) => other !== pid)] : marked;
  }

  let ending: Promise<void> | undefined;
  return { process, run, exited, end: () => (ending ??= endAll(survivors)) };
}

/** Ends what an earlier bot left running in the jobs' folders. Call it at start-up, before anything is spawned there. */
export async function endStrays(paths: Paths): Promise<void> {
  await endAll(async () => [...(await processTable.variable(await processTable.workingIn(paths.work), MARKER)).keys()]);
}

/** TERM, then KILL after two seconds. It looks again after every round, since a dying process may start another. */
export async function endAll(find: () => Promise<number[]>): Promise<void> {
  const began = performance.now();
  const asked = new Set<number>();
  for (let pids = await find(); pids.length > 0; pids = await find()) {
    const waited = performance.now() - began;
    for (const pid of pids) {
      if (waited >= GRACE_MS) attempt(() => process.kill(pid, 'SIGKILL'));
      else if (!asked.has(pid)) attempt(() => process.kill(pid, 'SIGTERM'));
      asked.add(pid);
    }
    // Whatever outlasts KILL for this long is stuck in the kernel, and waiting would hang its task too.
    if (waited > 2 * GRACE_MS) return;
    await sleep(Math.max(POLL_MS, waited / 8));
  }
}
