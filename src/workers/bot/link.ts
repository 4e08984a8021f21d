import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../core/errors.ts';
import type { Receipt } from '../../core/events.ts';
import type { EngineClient, JobContext, MemberLogs } from '../../core/ports.ts';
import type { Job } from '../../core/subjects.ts';
import { endOf } from '../../core/tasks/queries.ts';
import { boardText } from '../../core/teams/board-text.ts';
import type { Team } from '../../core/teams/record.ts';
import type { Clock } from '../../system/clock.ts';
import { messageOf } from '../../system/errors.ts';
import type { Logger } from '../../system/logger.ts';
import { Channel, type Frame } from '../channel.ts';
import {
  type BotMessage,
  type Identity,
  type Reply,
  request,
  taskOf,
  type WorkerMessage,
  type WorkerPacket,
  workerMessage,
} from '../protocol.ts';
import { readTaskEvent } from './events.ts';
import { RemoteRun, type RunDeps } from './remote-run.ts';

export interface LinkDeps extends RunDeps {
  engine: EngineClient;
  logs: Pick<MemberLogs, 'write'>;
  clock: Clock;
  logger: Logger;
}

/** The bot's side of one worker process. It lasts through a split, so that what was said meanwhile still arrives. */
export class Link {
  readonly worker: Identity;
  lastHeard = 0;
  term = 0;
  isUp = false;
  readonly #deps: LinkDeps;
  readonly #channel: Channel<BotMessage>;
  /** Each stays until the worker says that it has ended, since its spend may still be on the way. */
  readonly #runs = new Map<string, RemoteRun>();

  constructor(deps: LinkDeps, worker: Identity, transmit: (frame: Frame<BotMessage>) => Promise<void>) {
    this.worker = worker;
    this.#deps = deps;
    this.#channel = new Channel(deps.clock, transmit);
  }

  /** Stands in for a job's handler. */
  run(context: JobContext): Promise<void> {
    const run = randomUUID();
    const remote = new RemoteRun(this.#deps, context);
    let sent = remote.job;
    this.#runs.set(run, remote);
    this.#channel.send({ type: 'start', run, term: this.term, job: sent });
    context.onChange((changed) => {
      const job = withSpendOf(sent, changed);
      if (!isDeepStrictEqual(job, sent)) this.#channel.send({ type: 'update', run, job: changesTo(sent, job) });
      sent = job;
    });
    const abort = (): void => this.#channel.send({ type: 'abort', run });
    context.signal.addEventListener('abort', abort);
    return remote.done.finally(() => context.signal.removeEventListener('abort', abort));
  }

  /** Stops waiting for the worker's jobs, so that none holds up the next job of its task. */
  abandonRuns(): void {
    for (const [run, remote] of this.#runs) {
      this.#channel.send({ type: 'abort', run });
      remote.end();
    }
  }

  receive({ frame }: WorkerPacket): void {
    for (const sent of this.#channel.receive(frame)) {
      const { data: message, error } = workerMessage.safeParse(sent);
      if (message) this.#handle(message);
      else this.#deps.logger.warn({ err: error, worker: this.worker.name }, 'dropped a message');
    }
    // The answer to a heartbeat is what lets the worker go on.
    if (frame.messages.length === 0) void this.#channel.flush();
  }

  #handle(message: WorkerMessage): void {
    switch (message.type) {
      case 'call':
        void this.#reply(message.request).then((reply) =>
          this.#channel.send({ type: 'reply', id: message.id, ...reply }),
        );
        break;
      case 'log':
        if (this.#jobs().some((job) => teamOf(job)?.name === message.team && memberOf(job) === message.member))
          this.#deps.logs.write(message.team, message.member, message.text);
        break;
      case 'ended':
        this.#runs.get(message.run)?.end(message.failure);
        this.#runs.delete(message.run);
    }
  }

  async #reply(sent: unknown): Promise<Reply> {
    try {
      return { value: await this.#serve(sent) };
    } catch (err) {
      if (err instanceof UserError) return { problem: err.problem };
      this.#deps.logger.warn({ err, worker: this.worker.name }, 'turned a request down');
      return { error: messageOf(err) };
    }
  }

  async #serve(sent: unknown): Promise<unknown> {
    const { engine } = this.#deps;
    const asked = request.parse(sent);
    switch (asked.kind) {
      case 'record':
        return this.#record(asked.task, asked.event);
      case 'board':
        return boardText(engine.state(), this.#jobs().map(teamOf).find(hasId(asked.team)) ?? notGiven('team'));
      case 'end-of': {
        const task = await engine.find('tasks', asked.task);
        return task && endOf(task);
      }
      default:
        return (this.#runs.get(asked.run) ?? notGiven('job')).serve(asked);
    }
  }

  async #record(task: string, sent: unknown): Promise<Receipt> {
    const { engine } = this.#deps;
    const job = this.#jobs().find((given) => taskOf(given) === task);
    // After a restart of the bot, only the store knows what the worker was given.
    const stored = job ? undefined : await engine.find('tasks', task);
    const team = job ? teamOf(job)?.id : stored?.machine === this.worker.name && stored.team;
    return engine.submit(readTaskEvent({ task, team: team || notGiven('task') }, sent));
  }

  #jobs(): Job[] {
    return Array.from(this.#runs.values(), ({ job }) => job);
  }
}

/** No handler reads a team's spend, and sending it would cost a packet to each of the team's workers at every response. */
function withSpendOf(before: Job, job: Job): Job {
  return { ...job, team: { ...teamOf(job), spend: teamOf(before)?.spend } } as Job;
}

/** A team and a task are most of a job, and seldom change together. */
function changesTo(before: Job, job: Job): Partial<Job> {
  const isKnown = ([field, value]: [string, unknown]): boolean =>
    (field === 'team' || field === 'task') && isDeepStrictEqual(value, before[field as keyof Job]);
  return Object.fromEntries(Object.entries(job).filter((entry) => !isKnown(entry)));
}

function teamOf(job: Job): Team | undefined {
  return 'team' in job ? job.team : undefined;
}

function hasId(id: string): (team: Team | undefined) => boolean {
  return (team) => team?.id === id;
}

function memberOf(job: Job): string | undefined {
  if (job.kind === 'review') return job.request.reviewer;
  return job.kind === 'run' ? job.run.member : undefined;
}

function notGiven(what: string): never {
  throw new Error(`The worker was not given that ${what}.`);
}
