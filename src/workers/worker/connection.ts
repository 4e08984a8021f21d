import { UserError } from '../../core/errors.ts';
import type { Clock } from '../../system/clock.ts';
import type { Logger } from '../../system/logger.ts';
import { Channel } from '../channel.ts';
import {
  BOT_INBOX,
  type BotPacket,
  type Identity,
  inboxOf,
  type Order,
  type Reply,
  type Request,
  TIMING,
  type WorkerMessage,
  type WorkerPacket,
} from '../protocol.ts';
import { PacketQueue } from '../queue.ts';
import { Rejected } from '../rejection.ts';
import { startTicking } from '../ticking.ts';

export interface ConnectionDeps {
  url: string;
  self: Identity;
  slots: number;
  clock: Clock;
  logger: Logger;
}

/** `lease` aborts when the worker can no longer be sure that the bot wants this order carried out. */
export type OnOrder = (order: Order, lease: AbortSignal) => void;

interface Call {
  request: Request;
  settle(reply: Reply): void;
  mustArrive: boolean;
}

const NO_LEASE = new DOMException('The bot cannot be reached', 'AbortError');

/** A worker's end of the queue. It finds the bot, and holds a lease for as long as the bot answers. */
export class Connection implements AsyncDisposable {
  /** Rejects if the queue or the bot refuses this worker. */
  readonly failed: Promise<never>;
  readonly #deps: ConnectionDeps;
  readonly #queue: PacketQueue;
  readonly #rejected = Promise.withResolvers<never>();
  readonly #calls = new Map<number, Call>();
  #bot?: { boot: string; channel: Channel<WorkerMessage> };
  #lease?: { until: number; controller: AbortController };
  #term = 0;
  #lastCall = 0;
  #beatAt = 0;
  #isLeaving = false;
  #stopTicking?: () => void;

  constructor(deps: ConnectionDeps) {
    this.#deps = deps;
    this.#queue = new PacketQueue(deps.url, deps.logger);
    this.failed = Promise.race([this.#queue.failed, this.#rejected.promise]);
    // Nothing awaits it until the worker is ready, and until then `open` reports the same.
    this.failed.catch(() => {});
  }

  /** Throws `Rejected`. A queue that is only out of reach, or has no bot yet, is waited for. */
  async open(onOrder: OnOrder): Promise<void> {
    await this.#queue.opened;
    this.#queue.listen(inboxOf(this.#deps.self), (packet) => this.#receive(packet as BotPacket, onOrder));
    this.#stopTicking = startTicking(this.#deps, () => this.#tick(), this.#rejected.reject);
  }

  send(message: WorkerMessage): void {
    this.#bot?.channel.send(message);
  }

  /**
   * Gives the bot's answer or throws its refusal, and throws an `AbortError` as soon as there is no lease. A request
   * that `mustArrive` is sent all the same, and to the next bot too if this one never answers it.
   */
  call<Answer>(request: Request, { mustArrive = false } = {}): Promise<Answer> {
    const { promise, resolve, reject } = Promise.withResolvers<Answer>();
    const lease = this.#lease?.controller.signal;
    const giveUp = (): void => reject(NO_LEASE);
    const settle = (reply: Reply): void => {
      if ('problem' in reply) reject(new UserError(reply.problem));
      else if ('error' in reply) reject(new Error(reply.error));
      else resolve(reply.value as Answer);
    };
    if (lease || mustArrive) {
      this.#calls.set(++this.#lastCall, { request, settle, mustArrive });
      this.send({ type: 'call', id: this.#lastCall, request });
    }
    if (lease) lease.addEventListener('abort', giveUp);
    else giveUp();
    return promise.finally(() => lease?.removeEventListener('abort', giveUp));
  }

  /** Ends the lease for good, which stops every job. */
  leave(): void {
    this.#isLeaving = true;
    this.#stopTicking?.();
    this.#endLease();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#bot?.channel.flush();
    await this.#queue[Symbol.asyncDispose]();
  }

  async #tick(): Promise<void> {
    this.#checkLease();
    // Nothing is posted while there is no bot, so nothing piles up.
    const bot = this.#queue.isConnected && (await this.#queue.findBot(this.#deps.self.version));
    if (!bot || this.#isLeaving) return;
    if (bot.boot !== this.#bot?.boot) this.#turnTo(bot.boot);
    const now = this.#deps.clock.now();
    if (this.#lease && Math.abs(now - this.#beatAt) < TIMING.beat) return;
    this.#beatAt = now;
    await this.#bot?.channel.flush();
  }

  /** A bot that has restarted knows nothing of the jobs here, and starts anew those that it wants. */
  #turnTo(boot: string): void {
    const { self, slots, clock } = this.#deps;
    this.#endLease();
    const channel = new Channel<WorkerMessage>(clock, (frame) => {
      const packet: WorkerPacket = { from: self, to: boot, slots, term: this.#term, isLeaving: this.#isLeaving, frame };
      return this.#queue.post(BOT_INBOX, packet);
    });
    this.#bot = { boot, channel };
    for (const [id, { request, mustArrive }] of this.#calls) {
      if (mustArrive) channel.send({ type: 'call', id, request });
      else this.#calls.delete(id);
    }
  }

  #receive(packet: BotPacket, onOrder: OnOrder): void {
    if (packet.to !== this.#deps.self.boot || packet.from !== this.#bot?.boot) return;
    if ('rejection' in packet) {
      this.#rejected.reject(new Rejected(packet.rejection));
      return;
    }
    this.#renewLease(packet.frame.heard + TIMING.lease);
    for (const message of this.#bot.channel.receive(packet.frame)) {
      if (message.type === 'reply') {
        this.#calls.get(message.id)?.settle(message);
        this.#calls.delete(message.id);
        continue;
      }
      // A start from an earlier term was sent before the bot knew that all jobs had stopped here.
      const isStale = message.type === 'start' && message.term !== this.#term;
      onOrder(message, (!isStale && this.#lease?.controller.signal) || AbortSignal.abort(NO_LEASE));
    }
  }

  #renewLease(until: number): void {
    const { clock, logger } = this.#deps;
    this.#checkLease();
    if (this.#isLeaving || until <= clock.now()) return;
    if (!this.#lease) logger.info('joined the bot');
    this.#lease ??= { until, controller: new AbortController() };
    this.#lease.until = Math.max(this.#lease.until, until);
  }

  #checkLease(): void {
    if (!this.#lease || this.#deps.clock.now() < this.#lease.until) return;
    this.#deps.logger.warn('the bot does not answer, so all jobs are stopped');
    this.#endLease();
  }

  #endLease(): void {
    const lease = this.#lease;
    this.#lease = undefined;
    this.#term++;
    lease?.controller.abort(NO_LEASE);
  }
}

/** What `call` gives when the bot cannot be reached is `fallback`. Any other failure is thrown. */
export function unlessCutOff<T>(call: Promise<T>, fallback: T): Promise<T> {
  return call.catch((error: unknown) => {
    if (error === NO_LEASE) return fallback;
    throw error;
  });
}
