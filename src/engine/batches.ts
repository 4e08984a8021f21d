export interface Batches<Item, Result> {
  /** Joins the batch that is waiting in the queue, or starts one. */
  add(item: Item): Promise<Result>;
  /** What is added from now on goes into a later batch. */
  seal(): void;
}

interface Options<Item, Result> {
  largest: number;
  enqueue(runBatch: () => Promise<void>): unknown;
  /** Gives a result for each item, or throws having done nothing. */
  run(items: Item[]): Promise<Result[]>;
}

type Waiting<Item, Result> = { item: Item; answer: PromiseWithResolvers<Result> };

/** Lets items that pile up in a queue be handled together. */
export function createBatches<Item, Result>({ largest, enqueue, run }: Options<Item, Result>): Batches<Item, Result> {
  let open: Waiting<Item, Result>[] | undefined;

  async function settle(batch: Waiting<Item, Result>[]): Promise<void> {
    if (open === batch) open = undefined;
    try {
      const results = await run(batch.map(({ item }) => item));
      for (const [index, result] of results.entries()) batch[index]?.answer.resolve(result);
    } catch (error) {
      if (batch.length === 1) return batch[0]?.answer.reject(error);
      // Each is tried alone, so that one refused item does not fail the others.
      for (const waiting of batch) await settle([waiting]);
    }
  }

  return {
    add(item) {
      const waiting = { item, answer: Promise.withResolvers<Result>() };
      if (open && open.length < largest) open.push(waiting);
      else {
        const batch = [waiting];
        open = batch;
        enqueue(() => settle(batch));
      }
      return waiting.answer.promise;
    },
    seal() {
      open = undefined;
    },
  };
}
