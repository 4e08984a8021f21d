import PQueue from 'p-queue';

/** One serial queue for each key, kept only while it has work. */
export class KeyedQueues {
  readonly #queues = new Map<string, PQueue>();

  add<T>(key: string, work: () => Promise<T>, priority = 0): Promise<T> {
    let queue = this.#queues.get(key);
    if (!queue) {
      queue = new PQueue({ concurrency: 1 });
      queue.addEventListener('idle', () => this.#queues.delete(key));
      this.#queues.set(key, queue);
    }
    return queue.add(work, { priority });
  }
}

const REMEMBERED = 500;

/** Keeps only the latest ids. That is enough to detect duplicate or reordered events, which arrive close together. */
export class RecentIds {
  readonly #ids = new Set<string>();

  has(id: string): boolean {
    return this.#ids.has(id);
  }

  /** Says whether the id was there. */
  delete(id: string): boolean {
    return this.#ids.delete(id);
  }

  /** Says whether the id is new. */
  add(id: string): boolean {
    if (this.#ids.has(id)) return false;
    const [oldest = id] = this.#ids.add(id);
    if (this.#ids.size > REMEMBERED) this.#ids.delete(oldest);
    return true;
  }
}
