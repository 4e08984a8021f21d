import type { Clock } from '../system/clock.ts';

export interface Frame<Message> {
  /** By the sender's clock, and later with every frame. */
  sentAt: number;
  /** The latest `sentAt` that the sender has seen from the other side, or 0. */
  heard: number;
  /** How many messages the sender has taken in. */
  received: number;
  /** The number of the first of `messages`. */
  first: number;
  messages: Message[];
}

/** Keeps two frames of one millisecond apart. */
const INSTANT_MS = 0.01;

/**
 * Gives the other side each message once and in order, over frames that may be lost or repeated: BullMQ delivers a
 * stalled job again, and Valkey may restart empty. A message is kept until it is confirmed, and is sent again as soon
 * as a later frame is known to have arrived without it.
 */
export class Channel<Outgoing> {
  readonly #clock: Pick<Clock, 'now'>;
  readonly #transmit: (frame: Frame<Outgoing>) => Promise<void>;
  readonly #unconfirmed: { message: Outgoing; sentAt?: number }[] = [];
  #confirmed = 0;
  #received = 0;
  #heard = 0;
  #sentAt = 0;
  #flushing?: NodeJS.Immediate;

  constructor(clock: Pick<Clock, 'now'>, transmit: (frame: Frame<Outgoing>) => Promise<void>) {
    this.#clock = clock;
    this.#transmit = transmit;
  }

  /** Messages of one turn of the event loop share a frame. */
  send(message: Outgoing): void {
    this.#unconfirmed.push({ message });
    this.#flushing ??= setImmediate(() => this.flush());
  }

  /** Sends what waits, at once. With nothing waiting, the frame is a sign of life. */
  flush(): Promise<void> {
    clearImmediate(this.#flushing);
    this.#flushing = undefined;
    this.#sentAt = Math.max(this.#clock.now(), this.#sentAt + INSTANT_MS);
    const onTheirWay = this.#unconfirmed.findLastIndex(({ sentAt }) => sentAt !== undefined) + 1;
    const waiting = this.#unconfirmed.slice(onTheirWay);
    for (const entry of waiting) entry.sentAt = this.#sentAt;
    return this.#transmit({
      sentAt: this.#sentAt,
      heard: this.#heard,
      received: this.#received,
      first: this.#confirmed + onTheirWay,
      messages: waiting.map(({ message }) => message),
    });
  }

  /** The frame's messages that are next in order. */
  receive<Incoming>({ sentAt, heard, received, first, messages }: Frame<Incoming>): Incoming[] {
    this.#heard = Math.max(this.#heard, sentAt);
    this.#confirmed += this.#unconfirmed.splice(0, received - this.#confirmed).length;
    if ((this.#unconfirmed[0]?.sentAt ?? Infinity) <= heard) {
      for (const entry of this.#unconfirmed) entry.sentAt = undefined;
      this.#flushing ??= setImmediate(() => this.flush());
    }
    const fresh = first <= this.#received ? messages.slice(this.#received - first) : [];
    this.#received += fresh.length;
    return fresh;
  }
}
