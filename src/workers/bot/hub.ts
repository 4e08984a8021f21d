import { problemOf } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import type { LastHeard } from '../../core/machines/record.ts';
import { named, slug } from '../../core/parse-input.ts';
import type { Handlers, JobContext } from '../../core/ports.ts';
import type { Job } from '../../core/subjects.ts';
import {
  BOT_INBOX,
  type BotContent,
  type Identity,
  inboxOf,
  TIMING,
  type WorkerPacket,
  workerPacket,
} from '../protocol.ts';
import { PacketQueue } from '../queue.ts';
import type { Rejection } from '../rejection.ts';
import { startTicking } from '../ticking.ts';
import { Link, type LinkDeps } from './link.ts';

export interface HubDeps extends LinkDeps {
  url: string;
  self: Identity;
}

type Handler = (job: Job, context: JobContext) => Promise<void>;

/** The bot's end of the queue. It tells the rules which workers can be heard, and sends them the jobs that the rules place there. */
export class Hub implements AsyncDisposable {
  /** Rejects if the queue is ever refused to this bot. */
  readonly failed: Promise<never>;
  readonly #deps: HubDeps;
  readonly #queue: PacketQueue;
  readonly #rejected = Promise.withResolvers<never>();
  /** By the slug of the worker's name. */
  readonly #links = new Map<string, Link>();
  #hasClaim = false;
  #stopTicking?: () => void;

  constructor(deps: HubDeps) {
    this.#deps = deps;
    this.#queue = new PacketQueue(deps.url, deps.logger);
    this.failed = Promise.race([this.#queue.failed, this.#rejected.promise]);
    // Nothing awaits it until the bot is ready, and until then `open` reports the same.
    this.failed.catch(() => {});
  }

  /** Throws `Rejected`. A queue that is only out of reach is waited for, while the bot does its own work. */
  async open(): Promise<void> {
    await this.#queue.opened;
    await this.#tick();
    this.#stopTicking = startTicking(this.#deps, () => this.#tick(), this.#rejected.reject);
  }

  readonly lastHeard: LastHeard = (name) => this.#links.get(slug(name))?.lastHeard;

  /** The same handlers, except that a job with a `machine` is run there. */
  route(handlers: Handlers): Handlers {
    const routed = Object.entries(handlers as Record<string, Handler>).map(([kind, runHere]): [string, Handler] => [
      kind,
      async (job, context) => {
        if (!job.machine) return runHere(job, context);
        // Otherwise the rules are about to hear that the worker is silent.
        const link = this.#links.get(slug(job.machine));
        if (link?.isUp) await link.run(context);
      },
    ]);
    return Object.fromEntries(routed) as Handlers;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopTicking?.();
    if (this.#hasClaim) await this.#queue.giveUpClaim(this.#deps.self);
    await this.#queue[Symbol.asyncDispose]();
  }

  async #tick(): Promise<void> {
    const { clock, engine, self } = this.#deps;
    for (const link of this.#links.values()) {
      // The state is asked too, in case the event could not be stored the first time.
      const isTakenForUp = link.isUp || engine.state().machines[link.worker.name]?.status === 'up';
      if (isTakenForUp && clock.now() - link.lastHeard >= TIMING.silence) this.#lose(link);
    }
    if (!this.#queue.isConnected) return;
    // The lock on the data folder proves that an earlier claim from it was left by a bot that died.
    await this.#queue.claim(self, this.#hasClaim ? 'boot' : 'folder');
    this.#hasClaim = true;
    this.#queue.listen(BOT_INBOX, (packet) => this.#receive(workerPacket.parse(packet)));
  }

  #receive(packet: WorkerPacket): void {
    if (packet.to !== this.#deps.self.boot) return;
    const link = this.#linkFor(packet);
    if (!link) return;
    // The worker has stopped its jobs, though the bot may not have missed it yet.
    if (link.isUp && packet.term > link.term && !packet.isLeaving) this.#callSilent(link);
    link.term = Math.max(link.term, packet.term);
    link.lastHeard = this.#deps.clock.now();
    if (!link.isUp && !packet.isLeaving && packet.term === link.term) this.#join(link, packet.slots);
    link.receive(packet);
    if (packet.isLeaving) this.#lose(link);
  }

  #linkFor({ from, frame }: WorkerPacket): Link | undefined {
    const { self, engine } = this.#deps;
    const known = this.#links.get(slug(from.name));
    if (known?.worker.boot === from.boot) return known;
    if (named([self], from.name)) return this.#reject(from, { code: 'name-of-bot', name: from.name });
    // A process that has heard from this bot before has since lost its name to another.
    if (frame.heard > 0 || (known?.isUp && known.worker.folder !== from.folder))
      return this.#reject(from, { code: 'name-taken', name: from.name });

    known?.abandonRuns();
    const { name } = named(Object.values(engine.state().machines), from.name) ?? from;
    const link: Link = new Link(this.#deps, { ...from, name }, async (frame) => {
      if (link.isUp) await this.#post(from, { frame });
    });
    this.#links.set(slug(name), link);
    if (known) known.isUp = false;
    return link;
  }

  #join(link: Link, slots: number): void {
    const { engine, logger } = this.#deps;
    const { name, boot } = link.worker;
    link.isUp = true;
    engine.submit({ type: 'machine-joined', name, slots, boot }).then(
      () => logger.info({ worker: name, slots }, 'a worker has joined'),
      (error) => {
        link.isUp = false;
        if (!problemOf(error, 'over-limit')) return;
        this.#links.delete(slug(name));
        this.#reject(link.worker, { code: 'too-many', most: LIMITS.machines });
      },
    );
  }

  #callSilent(link: Link): void {
    const { engine, logger } = this.#deps;
    const { name } = link.worker;
    link.isUp = false;
    link.abandonRuns();
    engine.submit({ type: 'machine-silent', name, lastHeard: link.lastHeard }).then(
      () => logger.warn({ worker: name }, 'a worker is silent'),
      (err) => logger.debug({ err, worker: name }, 'could not record that a worker is silent'),
    );
  }

  /** The worker may never read its inbox again. If it does, its channel sends it all anew. */
  #lose(link: Link): void {
    this.#callSilent(link);
    void this.#queue.empty(inboxOf(link.worker));
  }

  #reject(worker: Identity, rejection: Rejection): undefined {
    this.#deps.logger.warn({ worker: worker.name, cause: rejection.code }, 'refused a worker');
    void this.#post(worker, { rejection });
  }

  #post(worker: Identity, content: BotContent): Promise<void> {
    return this.#queue.post(inboxOf(worker), { from: this.#deps.self.boot, to: worker.boot, ...content });
  }
}
