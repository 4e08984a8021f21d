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
