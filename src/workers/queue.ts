// The only user of BullMQ and Valkey. Each side has a queue as its inbox, and each packet is a job in it.
import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { SECOND } from '../core/limits.ts';
import { messageOf } from '../system/errors.ts';
import type { Logger } from '../system/logger.ts';
import { type Identity, identity, TIMING } from './protocol.ts';
import { Rejected } from './rejection.ts';

const PREFIX = 'teamlead';
const BOT_KEY = `${PREFIX}:claim`;
const RECONNECT_MS = SECOND / 2;
/** Packets are taken in at once, so this only lets a busy bot fetch many in one turn of its event loop. */
const PACKETS_AT_ONCE = 64;

/** Sets the key unless another holds it, and then says who does. */
const CLAIM = `
local holder = redis.call('GET', KEYS[1])
if holder and not string.find(holder, ARGV[1], 1, true) then return holder end
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])`;

export class PacketQueue implements AsyncDisposable {
  /** Settles after the first try to connect, with what went wrong if the server could not be reached. */
  readonly opened: Promise<string | undefined>;
  /** Rejects if the password is ever turned down. */
  readonly failed: Promise<never>;
  readonly #redis: Redis;
  readonly #logger: Pick<Logger, 'debug' | 'info' | 'warn'>;
  readonly #inboxes = new Map<string, Queue>();
  #listener?: Worker;

  constructor(url: string, logger: Pick<Logger, 'debug' | 'info' | 'warn'>) {
    const opened = Promise.withResolvers<string | undefined>();
    const failed = Promise.withResolvers<never>();
    let isDown = false;
    this.#logger = logger;
    this.failed = failed.promise;
    this.opened = Promise.race([opened.promise, failed.promise]);
    this.#redis = new Redis(url, {
      maxRetriesPerRequest: null,
      retryStrategy: () => RECONNECT_MS,
      // A split network closes no connection, and TCP would take minutes to try it again.
      socketTimeout: TIMING.lease,
    });
    this.#redis.on('ready', () => {
      if (isDown) logger.info('the queue can be reached again');
      isDown = false;
      opened.resolve(undefined);
    });
    this.#redis.on('error', (error) => {
      if (/^(WRONGPASS|NOAUTH)/.test(error.message)) return failed.reject(new Rejected({ code: 'wrong-password' }));
      if (!isDown) logger.warn({ cause: messageOf(error) }, 'the queue cannot be reached');
      isDown = true;
      opened.resolve(messageOf(error));
    });
  }

  get isConnected(): boolean {
    return this.#redis.status === 'ready';
  }

  /** A packet that cannot be posted now is dropped, since its channel sends again whatever matters. */
  async post(inbox: string, packet: object): Promise<void> {
    if (!this.isConnected) return;
    const options = { removeOnComplete: true, removeOnFail: true };
    await this.#inbox(inbox).add('packet', packet, options).catch(this.#report);
  }

  listen(inbox: string, onPacket: (packet: unknown) => void): void {
    this.#listener ??= new Worker(inbox, async ({ data }) => onPacket(data), {
      connection: this.#redis,
      prefix: PREFIX,
      concurrency: PACKETS_AT_ONCE,
      runRetryDelay: RECONNECT_MS,
    })
      .on('error', (err) => this.#logger.debug({ err }, 'could not read the queue'))
      .on('failed', (_, err) => this.#logger.warn({ err }, 'dropped a packet'));
  }

  /** Removes what waits for a side that has stopped reading. */
  async empty(inbox: string): Promise<void> {
    if (!this.isConnected) return;
    const queue = this.#inbox(inbox);
    try {
      await queue.drain();
      // One that the reader had just fetched is locked. `obliterate` would take it, but pauses the queue if cut short.
      for (const packet of await queue.getActive()) {
        await this.#redis.del(queue.toKey(`${packet.id}:lock`));
        await packet.remove();
      }
    } catch (error) {
      this.#report(error);
    }
  }

  /** Claims the queue for a while, from nobody or from a bot with the same `by`. Throws if another bot has it. */
  async claim(bot: Identity, by: 'folder' | 'boot'): Promise<void> {
    const holder = await this.#redis.eval(CLAIM, 1, BOT_KEY, bot[by], JSON.stringify(bot), TIMING.lease);
    if (holder) throw new Rejected({ code: 'other-bot', name: JSON.parse(String(holder)).name });
  }

  async giveUpClaim(bot: Identity): Promise<void> {
    if (this.isConnected) await this.#redis.eval(CLAIM, 1, BOT_KEY, bot.boot, 'null', 1);
  }

  /** The bot that has the queue, if one does. Throws unless it is of this version. */
  async findBot(ours: string): Promise<Identity | undefined> {
    const holder = JSON.parse((await this.#redis.get(BOT_KEY)) ?? 'null');
    if (holder && holder.version !== ours) throw new Rejected({ code: 'other-version', ours, theirs: holder.version });
    return holder ? identity.parse(holder) : undefined;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#listener?.close(!this.isConnected);
    this.#redis.disconnect();
  }

  #inbox(name: string): Queue {
    const options = { connection: this.#redis, prefix: PREFIX, streams: { events: { maxLen: 1 } } };
    // The connection's own listener reports its errors, once for all inboxes.
    return this.#inboxes.getOrInsertComputed(name, () => new Queue(name, options).on('error', () => {}));
  }

  readonly #report = (err: unknown): void => this.#logger.warn({ err }, 'could not write to the queue');
}
