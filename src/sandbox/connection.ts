import { extname, join } from 'node:path';
import type { Duplex, Readable } from 'node:stream';
import { readBounded } from '../system/bounded-output.ts';
import { attempt } from '../system/errors.ts';
import { endAll, MARKER, spawnGuarded } from '../system/guard.ts';
import { processTable } from '../system/process-table.ts';
import { COMMAND_MARKER, NO_COMMAND, SandboxProcesses } from './processes.ts';
import { type Inputs, type Method, OUTPUTS, type Output, Reply } from './protocol.ts';

const SUPERVISOR = join(import.meta.dirname, `supervisor${extname(import.meta.filename)}`);
const LONGEST_REPLY = 2 * 1024 * 1024;

/** The `code` of the error that a request gets once the sandbox is gone. */
export const SANDBOX_CLOSED = 'ESANDBOXCLOSED';

/** One running supervisor. */
export interface Connection {
  call<Name extends Method>(method: Name, input: Inputs[Name]): Promise<Output<Name>>;
  processes: SandboxProcesses;
  /** The variables that mark a command's processes as its own. */
  markersFor(command: number): Record<string, string>;
  /** Settles when the supervisor is gone, for whatever reason. */
  exited: Promise<void>;
  /** Ends every process, and resolves when all are gone. */
  end(): Promise<void>;
}

export function closedError(detail: string): Error {
  return Object.assign(new Error(detail || 'The sandbox has closed'), { code: SANDBOX_CLOSED });
}

/** The program and arguments that confine the supervisor, if any do, and what it reads on descriptor 3. */
export interface Wrapper {
  command: string[];
  fd3?: string;
}

/** Starts a supervisor. */
export function connect(wrapper: Wrapper, path: string): Connection {
  const [file = '', ...args] = [
    ...wrapper.command,
    process.execPath,
    '--disable-sigusr1',
    '--max-semi-space-size=2',
    SUPERVISOR,
  ];
  const start = processTable.now();
  const guarded = spawnGuarded(file, args, {
    cwd: '/',
    env: { PATH: path, [COMMAND_MARKER]: String(NO_COMMAND) },
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const { stdin, stdout, stderr } = guarded.process;
  const processes = new SandboxProcesses({ run: guarded.run, start });
  const pending = new Map<number, PromiseWithResolvers<unknown>>();
  let lastId = 0;
  let ending: Promise<void> | undefined;

  async function endEverything(): Promise<void> {
    // The commands' processes go first, so that a database has the time to shut down in order.
    await endAll(() => processes.pidsOf((command) => command !== NO_COMMAND));
    await endAll(() => processes.pidsOf(() => true));
    await guarded.exited;
  }
  const end = (): Promise<void> => (ending ??= endEverything());

  function receive(line: string): void {
    const reply = Reply.safeParse(attempt(() => JSON.parse(line))).data;
    if (!reply) return void end();
    const { id, value, error } = reply;
    if (error) pending.get(id)?.reject(Object.assign(new Error(error.message), { code: error.code }));
    else pending.get(id)?.resolve(value);
  }

  stdin.on('error', () => {});
  (guarded.process.stdio[3] as Duplex)
    .on('error', () => {})
    .end(wrapper.fd3)
    .resume();
  onLines(stdout, receive);
  const complaint = readBounded(stderr).catch(() => '');
  let failure: Error | undefined;
  void guarded.exited.then(async () => {
    await end();
    failure = closedError(await complaint);
    for (const request of pending.values()) request.reject(failure);
  });

  return {
    async call(method, input) {
      if (failure) throw failure;
      const id = ++lastId;
      const request = Promise.withResolvers<unknown>();
      pending.set(id, request);
      stdin.write(`${JSON.stringify({ id, method, input })}\n`);
      return OUTPUTS[method].parse(await request.promise.finally(() => pending.delete(id))) as Output<typeof method>;
    },
    processes,
    markersFor: (command) => ({ [MARKER]: guarded.run, [COMMAND_MARKER]: String(command) }),
    exited: guarded.exited,
    end,
  };
}

/** A line that grows too long is passed on unfinished, and so fails to parse. */
function onLines(stream: Readable, listener: (line: string) => void): void {
  let rest = '';
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = (lines.at(-1) ?? '').length > LONGEST_REPLY ? '' : (lines.pop() ?? '');
    for (const line of lines) listener(line);
  });
}
