import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { noAccess } from '../../src/core/decisions/access.ts';
import type { Confinement } from '../../src/core/decisions/permissions.ts';
import type { Event, EventOf } from '../../src/core/events.ts';
import type { Merge } from '../../src/core/merges/record.ts';
import type { JobOf, Projects } from '../../src/core/ports.ts';
import { failureOf } from '../../src/core/subjects.ts';
import type { Task } from '../../src/core/tasks/record.ts';
import type { Result } from '../../src/core/tasks/result.ts';
import { noRetries } from '../../src/core/tasks/transitions.ts';
import { noProjectSettings, type Team } from '../../src/core/teams/record.ts';
import { describeError } from '../../src/language/wording.ts';
import { createSecrets } from '../../src/system/secrets.ts';
import { createWorkspaceHandlers, type WorkspaceHandlers } from '../../src/workspace/handlers.ts';
import { createProjects } from '../../src/workspace/projects.ts';
import type { WorkspaceContext } from '../../src/workspace/repository.ts';
import { writeFiles } from '../rig/project.ts';
import { env, scratchPaths } from '../sandbox/scratch.ts';

type Files = Record<string, string>;
type Kind = keyof WorkspaceHandlers;

/** A folder with git in it, as its user or a member works in it. */
export class Folder {
  readonly path: string;
  readonly #home: string;

  constructor(path: string, home: string) {
    mkdirSync(path, { recursive: true });
    this.path = path;
    this.#home = home;
  }

  sh(script: string): string {
    const options = { cwd: this.path, env: { ...env, HOME: this.#home }, stdio: 'pipe', encoding: 'utf8' } as const;
    return execFileSync('sh', ['-ec', script], options).trim();
  }

  write(files: Files): this {
    writeFiles(this.path, files);
    return this;
  }

  commit(files: Files, message = 'By hand'): string {
    return this.write(files).sh(`git add -A; git commit -qm '${message}'; git rev-parse HEAD`);
  }

  read(name: string): string {
    return readFileSync(join(this.path, name), 'utf8');
  }

  filesAt(commit: string): string[] {
    return this.sh(`git ls-tree -rz --name-only ${commit}`).split('\0').filter(Boolean);
  }
}

/** A project and a team on it, with the engine's part played by the test. Records hold only what the jobs read. */
export class Workbench {
  readonly paths = scratchPaths();
  readonly context: WorkspaceContext = {
    describeError,
    paths: this.paths,
    secrets: createSecrets(),
    botSecrets: [],
    env: { ...env },
  };
  readonly projects: Projects = createProjects(this.context);
  readonly project: Folder;
  readonly team: Team;
  confinement: Confinement = 'unsandboxed';
  readonly #tasks = new Map<number, Task>();

  constructor(settings: Partial<Team> = {}, files: Files = { 'app.txt': 'one\n' }) {
    writeFiles(this.paths.home, { '.gitconfig': '[user]\nname = Ada\nemail = ada@example.com\n' });
    this.project = this.repository('我的 app', files);
    const project = { name: '我的 app', path: this.project.path };
    const team: Partial<Team> = {
      id: 'T1',
      name: 'Web',
      language: 'en',
      base: 'main',
      ...noProjectSettings(),
      approvals: [],
      baseCheck: { stage: 'idle', attempt: 0, access: noAccess() },
      project,
      ...settings,
    };
    this.team = team as Team;
  }

  folder(path: string): Folder {
    return new Folder(path, this.paths.home);
  }

  repository(name: string, files: Files): Folder {
    const folder = this.folder(join(this.paths.projects, name));
    folder.sh('git init -q --template= -b main');
    folder.commit(files, 'Start');
    return folder;
  }

  task(number: number): Task {
    const fresh: Partial<Task> = { id: `task${number}`, number, title: `Task ${number}`, attempt: 1 };
    const task =
      this.#tasks.get(number) ??
      ({
        ...fresh,
        after: [],
        state: {},
        git: { pull: [], artifacts: [], insisted: [] },
        grants: noAccess(),
        retryCounts: noRetries(),
      } as unknown as Task);
    this.#tasks.set(number, task);
    return task;
  }

  /** Runs a job, and returns the event that it submitted. */
  async run<K extends Kind>(kind: K, fields: Partial<JobOf<K>>, signal = new AbortController().signal): Promise<Event> {
    const events: Event[] = [];
    const job = { id: kind, kind, team: this.team, confinement: this.confinement, ...fields };
    const submit = async (event: Event): Promise<unknown> => events.push(event) && { kind: 'ok' };
    await createWorkspaceHandlers(this.context, async () => {})
      [kind](job as never, { submit, signal } as never)
      .catch((error) => {
        const detail = describeError(error, 'en');
        // A failure to land is an ordinary result on a card, so it is reported as the runner would.
        if (kind !== 'land') throw new Error(detail, { cause: error });
        events.push(failureOf(job as never, detail) as Event);
      });
    return events[0] as Event;
  }

  async prepare(
    number: number,
    { id, after, ...git }: Partial<Pick<Task, 'id' | 'after'> & Task['git']> = {},
  ): Promise<Folder & EventOf<'prepared'>> {
    const task = this.task(number);
    task.id = id ?? task.id;
    task.after = after ?? task.after;
    Object.assign(task.git, git);
    const event = (await this.run('prepare', { task })) as EventOf<'prepared'>;
    Object.assign(task.git, { branch: event.branch, pull: [] });
    task.attempt++;
    task.hasRun ||= !event.setupFailure;
    return Object.assign(this.folder(this.workspaceOf(task.id)), event);
  }

  workspaceOf(id: string): string {
    return this.paths.job(id).workspace;
  }

  check(number: number): Promise<Event> {
    return this.run('check', { task: this.task(number) });
  }

  /** As after a cancel, unless told that the task is done. */
  release(number: number, kind = 'cancelled'): Promise<EventOf<'released'>> {
    return this.run('release', { task: { ...this.task(number), state: { kind } } as Task }) as never;
  }

  async result(number: number): Promise<Result> {
    const event = await this.check(number);
    if (event.type !== 'checked') throw new Error(JSON.stringify(event));
    return event.result;
  }

  /** Checks a task that should pass, and returns its commit. */
  async done(number: number): Promise<string> {
    const { verdict, changes } = await this.result(number);
    if (verdict?.failure) throw new Error(verdict.failure.output);
    return changes.commit;
  }

  async finish(number: number, files: Files): Promise<string> {
    (await this.prepare(number)).write(files);
    return this.done(number);
  }

  /** The tapped merge of `commit` after `combine`, with what that job said. */
  async combine(commit: string, change: Partial<Merge> = {}): Promise<{ event: Event; merge: Merge }> {
    const merge = {
      id: 'merge1',
      outcome: 'o',
      commit,
      verdict: { commit, check: this.team.check, setup: this.team.setup },
      checks: 'if-combined',
      access: noAccess(),
      into: 'main',
      title: 'Work',
      ...change,
    } as Merge;
    const event = await this.run('combine', { merge });
    return { event, merge: { ...merge, candidate: event.type === 'combined' ? event.candidate : undefined } };
  }

  async merge(commit: string, change: Partial<Merge> = {}): Promise<Event> {
    const { event, merge } = await this.combine(commit, change);
    return merge.candidate ? this.run('land', { merge }) : event;
  }
}
