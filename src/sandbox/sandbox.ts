import { closedError } from './connection.ts';
import { type SandboxFiles, sandboxFiles } from './files.ts';
import { type BackgroundJob, JobList } from './jobs.ts';
import { type Instance, launch } from './launch.ts';
import { type CommandRequest, type CommandResult, NOT_RUN, runIn } from './run.ts';
import type { SandboxSpec } from './spec.ts';

/** Disposing of it ends every process in it, and resolves when all are gone. The bot's death ends them too. */
export interface Sandbox extends SandboxFiles, AsyncDisposable {
  run(request: CommandRequest): Promise<CommandResult>;
  /** The commands that have returned, and of which something is alive now. */
  jobs(): Promise<BackgroundJob[]>;
  onJobsChange(listener: (jobs: BackgroundJob[]) => void): void;
  /** Replaces the approved hosts. */
  allowHosts(hosts: string[]): void;
  /**
   * Opens a port of the owner's loopback. On Linux it fails with `EADDRINUSE` while a command listens on that port. On
   * macOS, whose rules are fixed at the start, opening a closed port ends the jobs.
   */
  openPort(port: number): Promise<void>;
  /** Settles once it is disposed of, or has died by itself. */
  closed: Promise<void>;
}

export async function openSandbox(spec: SandboxSpec): Promise<Sandbox> {
  let { approvedHosts } = spec.network;
  const ports = new Set(spec.network.ports);
  const closed = Promise.withResolvers<void>();
  let closing: Promise<void> | undefined;
  let commandsRunning = 0;
  let live: Instance | undefined;
  let current = start();

  const jobs = new JobList(async () => new Set((await live?.connection.processes.look())?.values()));

  async function start(): Promise<Instance> {
    const instance = await launch(spec, () => approvedHosts, [...ports]);
    live = instance;
    void instance.connection.exited.then(() => {
      if (live !== instance || closing) return;
      // A command such as `kill -9 -1` takes the supervisor with it, which need not cost the commands after it.
      void (commandsRunning > 0 ? restart(instance) : close());
    });
    return instance;
  }

  async function restart(old: Instance): Promise<void> {
    live = undefined;
    current = Promise.resolve(old[Symbol.asyncDispose]()).then(start);
    await current.then(() => jobs.lookSoon(), close);
  }

  function close(): Promise<void> {
    closing ??= (async () => {
      await (await current.catch(() => undefined))?.[Symbol.asyncDispose]();
      live = undefined;
      await jobs.look();
    })().finally(closed.resolve);
    return closing;
  }

  async function instance(): Promise<Instance> {
    if (closing) throw closedError('');
    return current;
  }

  await current;
  return {
    ...sandboxFiles(spec, async () => (await instance()).connection),
    async run(request) {
      await jobs.lookAtNew();
      const running = await instance();
      if (request.signal?.aborted) return { ...NOT_RUN };
      commandsRunning += 1;
      try {
        return await runIn(running, { outputFolder: spec.own.output, jobs }, request);
      } finally {
        commandsRunning -= 1;
      }
    },
    jobs: () => jobs.look(),
    onJobsChange: (listener) => jobs.onChange(listener),
    allowHosts(hosts) {
      approvedHosts = [...hosts];
    },
    async openPort(port) {
      const running = await instance();
      await running.network?.openPort(port);
      ports.add(port);
      if (running.network?.closedPorts.includes(port)) await (live === running ? restart(running) : current);
    },
    closed: closed.promise,
    [Symbol.asyncDispose]: close,
  };
}
