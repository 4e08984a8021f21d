import { randomBytes } from 'node:crypto';
import { addAbortListener } from 'node:events';
import { join } from 'node:path';
import { endAll } from '../system/guard.ts';
import { SANDBOX_CLOSED } from './connection.ts';
import type { JobList } from './jobs.ts';
import type { Instance } from './launch.ts';
import type { Output } from './protocol.ts';

/** How long a stopped command's supervisor may stay silent before it counts as hung. */
const ANSWER_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** By then the result has gone to the model, and the machine is idle while that thinks. */
const PREPARE_AFTER_MS = 30;

export interface CommandRequest {
  command: string;
  /** Neither this nor `signal` applies to a background command once it has started. */
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  /** Returns at once, with `job` and `outputFile`. Its `cd` and variables do not last. */
  background?: boolean | undefined;
  /** Starts at the workspace with the spec's environment, and neither reads nor saves the shell's state. */
  fresh?: boolean | undefined;
}

export interface CommandResult {
  /** Undefined if the command was stopped, by the time limit, the signal or the sandbox's end, or is in the background. */
  exitCode: number | undefined;
  timedOut: boolean;
  /** Both streams in the order written: their start and their end, without colours. Secrets are not yet masked. */
  output: string;
  /** Given if `output` was cut, or if more may come. */
  outputFile?: string;
  blockedHosts: string[];
  /** `kill <pid>`, inside the sandbox, ends the whole job. */
  job?: { id: number; pid: number };
}

export const NOT_RUN: CommandResult = { exitCode: undefined, timedOut: false, output: '', blockedHosts: [] };

/** One count for all sandboxes, since a task may have two. */
let lastId = 0;

/** What a command is known by. It is chosen ahead, so that its shell can be started ahead. */
interface Ticket {
  id: number;
  name: string;
  env: Record<string, string>;
}

const upcoming = new WeakMap<Instance, { ticket: Ticket; timer: NodeJS.Timeout }>();

function takeTicket(instance: Instance): Ticket {
  const prepared = upcoming.get(instance);
  upcoming.delete(instance);
  clearTimeout(prepared?.timer);
  if (prepared) return prepared.ticket;
  const id = ++lastId;
  const env = { ...instance.network?.proxy.variablesFor(id), ...instance.connection.markersFor(id) };
  return { id, name: `${id}-${randomBytes(3).toString('hex')}`, env };
}

function prepareNext(instance: Instance): void {
  const ticket = takeTicket(instance);
  // If this fails, the command starts its own shell.
  const prepare = (): unknown => instance.connection.call('prepare', ticket).catch(() => {});
  upcoming.set(instance, { ticket, timer: setTimeout(prepare, PREPARE_AFTER_MS).unref() });
}

export async function runIn(
  instance: Instance,
  { outputFolder, jobs }: { outputFolder: string; jobs: JobList },
  { command, timeoutMs, signal, background = false, fresh = false }: CommandRequest,
): Promise<CommandResult> {
  const { connection, network } = instance;
  const { id, name, env } = takeTicket(instance);
  const outputFile = join(outputFolder, `${name}.log`);
  connection.processes.addCommand(id);
  const started = connection.call('start', { name, command, env, background, fresh });

  let stopping: Promise<string | undefined> | undefined;
  async function endProcesses(): Promise<string | undefined> {
    const hung = setTimeout(connection.end, ANSWER_MS);
    await started.catch(() => {});
    await endAll(() => connection.processes.pidsOf((owner) => owner === id));
    await finished.catch(() => {});
    const last = await connection.call('stop', { name }).catch(() => undefined);
    clearTimeout(hung);
    return last?.output;
  }
  const stop = (): Promise<string | undefined> => (stopping ??= endProcesses());

  const finished = started.then(() => connection.call('wait', { name }));
  async function outcome(): Promise<Output<'wait'> | undefined> {
    const result = await finished.catch((error: NodeJS.ErrnoException) => {
      if (error.code !== SANDBOX_CLOSED) throw error;
    });
    const lastWords = result?.wasKilled || stopping ? await stop() : undefined;
    return result ? { ...result, output: lastWords ?? result.output } : undefined;
  }

  let stoppedBy: 'time' | 'signal' | undefined;
  function stopFor(reason: typeof stoppedBy): void {
    stoppedBy ??= reason;
    void stop();
  }
  using _timer = setTimeout(stopFor, Math.min(timeoutMs, LONGEST_TIMER_MS), 'time');
  using _listener = signal && addAbortListener(signal, () => stopFor('signal'));

  if (background) {
    const lookAgain = (): void => jobs.lookSoon();
    outcome().then(lookAgain, lookAgain);
    const { pid } = await started;
    jobs.add({ id, command, outputFile });
    return { ...NOT_RUN, outputFile, job: { id, pid } };
  }

  const result = await outcome();
  if (!fresh) prepareNext(instance);
  const file = result?.hasFile ? { outputFile } : {};
  if (!result?.isAlone) jobs.add({ id, command, ...file });
  return {
    exitCode: stoppedBy ? undefined : result?.exitCode,
    timedOut: stoppedBy === 'time',
    output: result?.output ?? '[every process in the sandbox was ended]',
    ...file,
    blockedHosts: network?.proxy.takeBlocked(id) ?? [],
  };
}
