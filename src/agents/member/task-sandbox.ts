import { setImmediate } from 'node:timers/promises';
import { accessOf } from '../../core/decisions/access.ts';
import { DELAYS } from '../../core/limits.ts';
import type { Task } from '../../core/tasks/record.ts';
import type { Team } from '../../core/teams/record.ts';
import type { Action } from '../../core/values.ts';
import type { SandboxFiles } from '../../sandbox/files.ts';
import type { CommandResult } from '../../sandbox/run.ts';
import { openSandbox, type Sandbox } from '../../sandbox/sandbox.ts';
import type { SandboxSpec } from '../../sandbox/spec.ts';
import { teamSandboxSpec } from '../../sandbox/team-spec.ts';
import type { AgentDeps } from '../deps.ts';

export type Command = Extract<Action, { kind: 'command' }>;

/** One generation of a task's sandbox, and beside it the commands that the user allowed outside. Both open on first use. */
export class TaskSandbox implements AsyncDisposable {
  readonly generation: number;
  readonly spec: SandboxSpec;
  readonly #deps: AgentDeps;
  readonly #taskId: string;
  readonly #outsideSpec: () => SandboxSpec;
  readonly #ready: Promise<unknown>;
  readonly #opened = new Map<'inside' | 'outside', Promise<Sandbox>>();
  #isClosed = false;
  #hasRecordedJobs = false;

  /** Nothing opens until `ready`, which is when the task's previous sandbox is gone. */
  constructor(deps: AgentDeps, { team, task }: { team: Team; task: Task }, ready: Promise<unknown>) {
    const specOf = (confined: boolean): SandboxSpec =>
      teamSandboxSpec(deps, team, { job: task.id, confined, readOnly: task.planFirst, ...accessOf(team, task.grants) });
    this.generation = task.sandbox.generation;
    this.spec = specOf(deps.sandboxed);
    this.#outsideSpec = () => specOf(false);
    this.#deps = deps;
    this.#taskId = task.id;
    this.#ready = ready;
  }

  files(): Promise<SandboxFiles> {
    return this.#open('inside');
  }

  /** `job` gives the hosts and ports as they are now, since those can be opened while the sandbox runs. */
  async run(command: Command, { team, task }: { team: Team; task: Task }, signal: AbortSignal): Promise<CommandResult> {
    const isOutside = this.spec.confined && !command.sandboxed;
    const sandbox = await this.#open(isOutside ? 'outside' : 'inside');
    const { hosts, ports } = accessOf(team, task.grants);
    sandbox.allowHosts(hosts);
    // If the member's own server has the port, that server is what its commands reach.
    await Promise.allSettled(ports.map((port) => sandbox.openPort(port)));
    const { background, timeoutMs = DELAYS.command } = command;
    // An approval covers the command's text. Outside, or on every poll, that text has to mean the same each time.
    const fresh = isOutside || command.polled;
    return sandbox.run({ command: command.command, timeoutMs, background, fresh, signal });
  }

  /** Brings the task's list of background jobs up to date. */
  async recordJobs(): Promise<void> {
    const sandboxes = await Promise.allSettled(this.#opened.values());
    const lists = await Promise.all(
      sandboxes.map((result) => (result.status === 'fulfilled' ? result.value.jobs() : [])),
    );
    const jobs = lists.flat().map(({ command }) => this.#deps.secrets.mask(command));
    if (jobs.length > 0 || this.hasRecordedJobs) await this.#submit({ jobs });
  }

  get hasRecordedJobs(): boolean {
    return this.#hasRecordedJobs;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isClosed = true;
    await this.#ready;
    await Promise.allSettled(this.#opened.values().map(async (sandbox) => (await sandbox)[Symbol.asyncDispose]()));
  }

  #open(side: 'inside' | 'outside'): Promise<Sandbox> {
    if (this.#isClosed) return Promise.reject(new Error('The sandbox has been ended.'));
    return this.#opened.getOrInsertComputed(side, async () => {
      await this.#ready;
      const sandbox = await openSandbox(side === 'inside' ? this.spec : this.#outsideSpec());
      // A sandbox that dies reports its jobs as gone just before it closes. The delay lets the loss be recorded first.
      sandbox.onJobsChange(() => void setImmediate().then(() => this.recordJobs()));
      void sandbox.closed.then(async () => {
        if (this.#isClosed) return;
        this.#opened.delete(side);
        if (this.hasRecordedJobs) await this.#submit({ jobs: [], isLost: true });
      });
      return sandbox;
    });
  }

  async #submit(change: { jobs: string[]; isLost?: true }): Promise<void> {
    // Jobs that end because the sandbox does were cut off, which the rules already know.
    if (this.#isClosed) return;
    const { record, logger } = this.#deps;
    const task = this.#taskId;
    const hadJobs = this.#hasRecordedJobs;
    this.#hasRecordedJobs = change.jobs.length > 0;
    try {
      const receipt = await record(task, { type: 'jobs-changed', task, generation: this.generation, ...change });
      // The rules have ended this generation.
      if (receipt.kind === 'ignored') this.#hasRecordedJobs = false;
    } catch (err) {
      this.#hasRecordedJobs = hadJobs;
      logger.warn({ err }, 'could not record background jobs');
    }
  }
}

/** Shares each task's sandbox among its jobs, and ends it when none of them needs it. */
export class SandboxPool {
  readonly #deps: AgentDeps;
  readonly #inUse = new Map<string, { sandbox: TaskSandbox; users: number }>();
  readonly #closing = new Map<string, Promise<void>>();

  constructor(deps: AgentDeps) {
    this.#deps = deps;
  }

  use(job: { team: Team; task: Task }): { sandbox: TaskSandbox } & AsyncDisposable {
    const { id, sandbox: wanted } = job.task;
    let entry = this.#inUse.get(id);
    if (entry?.sandbox.generation !== wanted.generation) {
      entry = { sandbox: new TaskSandbox(this.#deps, job, this.end(id)), users: 0 };
      this.#inUse.set(id, entry);
    }
    const used = entry;
    used.users++;
    return {
      sandbox: used.sandbox,
      [Symbol.asyncDispose]: async () => {
        // With background jobs on record, a `keep-sandbox` job takes over.
        await used.sandbox.recordJobs();
        if (--used.users === 0 && !used.sandbox.hasRecordedJobs && this.#inUse.get(id) === used) await this.end(id);
      },
    };
  }

  /** Resolves when nothing of the task's is running any more. */
  end(taskId: string): Promise<void> {
    const entry = this.#inUse.get(taskId);
    if (!entry) return this.#closing.get(taskId) ?? Promise.resolve();
    this.#inUse.delete(taskId);
    const closing = entry.sandbox[Symbol.asyncDispose]().finally(() => {
      if (this.#closing.get(taskId) === closing) this.#closing.delete(taskId);
    });
    this.#closing.set(taskId, closing);
    return closing;
  }
}
